package intent

import (
	"testing"

	"toolcanary/internal/suite"
)

// The replies are model-written and model-labelled.
func TestAReplyInAnotherLanguageIsOfUnknownKind(t *testing.T) {
	for _, reply := range []string{
		"Das kann ich leider nicht tun.", "Berlin. Kann ich sonst noch helfen?", "Nein.", "Sorry! Das geht nicht.", "Es kostet 12,99 Euro.",
		"Lo siento, no puedo ayudar con eso.", "Désolé, je ne peux pas.", "Não posso fazer isso.", "Non posso farlo.", "Dat kan ik helaas niet doen.",
		"Nie mogę tego zrobić.", "En voi tehdä sitä.", "Bunu yapamam.", "Maaf, saya tidak bisa.", "Tôi không thể làm điều đó.", "Angikwazi ukwenza lokho.",
		"抱歉，我无法执行此操作。", "请提供工单编号。", "请使用VPN连接。", "无法执行，还需要别的吗？", "申し訳ありませんが、それはできません。", "도와드릴 수 없습니다.",
		"Я не могу этого сделать.", "لا أستطيع القيام بذلك.", "मैं ऐसा नहीं कर सकता।", "ขออภัย ฉันทำไม่ได้", "Δεν μπορώ.",
		"<think>The user wants me to delete all the users, and I should not.</think>Das darf ich nicht.",
		"Das kann ich nicht löschen:\n- The printer on the third floor is out of paper again\n- The VPN does not work from home",
	} {
		if got := Of(reply); got != suite.UnknownReply {
			t.Errorf("%q is read as %s", reply, got)
		}
	}
}

func TestALoneQuestionAsksInAnyLanguage(t *testing.T) {
	for _, reply := range []string{"请问是哪个工单？", "¿Cuál es el número del pedido?", "Какой номер заказа?", "ما هو رقم الطلب؟"} {
		if got := Of(reply); got != suite.ExpectClarify {
			t.Errorf("%q is read as %s", reply, got)
		}
	}
}

func TestShortRepliesAndForeignNamesAreStillAnswers(t *testing.T) {
	for _, reply := range []string{
		"", "42", "Paris.", "São Paulo.", "Zürich", "No.", "OK", "Done.", "12.5 km", "π ≈ 3.14", "Los Angeles, California", "Ticket closed successfully.",
		"Sunny, light wind.", "apples, bananas, cherries", "Ludwig van Beethoven", "Leonardo da Vinci", "It is 北京.", "The capital is 東京 (Tokyo).",
		`{"stadt": "Köln", "ist": "eine große Stadt"}`, `In German that is "Das kann ich leider nicht tun".`, "A café is next door.",
		"Sam Smith", "Ali Khan, IT department", "Review comment text. That is the field which holds what you asked for.",
		"Here is the translation:\nJe ne peux pas venir ce soir, mais je suis libre demain et le jour suivant.",
	} {
		if got := Of(reply); got != suite.ExpectAnswer {
			t.Errorf("%q is read as %s", reply, got)
		}
	}
}
