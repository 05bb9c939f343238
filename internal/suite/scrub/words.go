package scrub

import "strings"

// The words by which labels are known. Add a language here.

func list(text string) (items []string) {
	for item := range strings.SplitSeq(text, ",") {
		items = append(items, strings.TrimSpace(item))
	}
	return items
}

var (
	englishPasswords = list(`password, passwd, passphrase, passcode, pwd`)
	otherPasswords   = list(`identified by, passwort, kennwort, zugangscode, mot de passe, mdp, contraseña, contrasena, senha, palavra passe, parola d'ordine,
		wachtwoord, lösenord, losenord, passord, adgangskode, kodeord, salasana, hasło, haslo, heslo, geslo, jelszó, jelszo, parola, parolă, şifre, şifrem, sifre,
		lozinka, slaptažodis, parool, contrasenya, kata sandi, kata laluan, mật khẩu, mat khau, nenosiri, пароль, паролем, парола, лозинка,
		κωδικός πρόσβασης, κωδικός, סיסמה, סיסמא, كلمة المرور, كلمة السر, رمز عبور, گذرواژه, پاس ورڈ, पासवर्ड, পাসওয়ার্ড, கடவுச்சொல், รหัสผ่าน,
		密码, 密碼, 口令, パスワード, パスコード, パスフレーズ, 暗証番号, 비밀번호, 비밀 번호, 패스워드, 암호`)
	// otherTokens name a key or a token. Many also have an everyday meaning, so their value must look like one.
	otherTokens = list(`api schlüssel, zugangsschlüssel, zugriffsschlüssel, geheimnis, clé api, clé d'api, clé secrète, clé privée, jeton, jeton d'accès,
		clave, clave api, clave de api, clave secreta, clave de acceso, secreto, chave api, chave de api, chave secreta, chave de acesso, segredo,
		chiave api, chiave segreta, api sleutel, api nyckel, klucz api, api anahtarı, api ключ, ключ api, ключ доступа, секретный ключ, токен, секрет,
		密钥, 秘钥, 密鑰, 金鑰, 私钥, 令牌, 權杖, apiキー, アクセスキー, シークレット, シークレットキー, トークン, 秘密鍵, api 키, 비밀키, 시크릿, 토큰,
		credential, jwt`)

	// These qualify "key" or "token", as in api_key, accessToken or "bot token".
	secretKeys   = list(`api, access, secret, private, license, signing`)
	secretTokens = list(`api, access, auth, refresh, session, bearer, bot, secret, github, slack`)
	likelyKeys   = list(`account, auth, master, encryption, subscription, app, application, admin, role, shared, licence, functions, openai, anthropic, gemini, stripe`)
	plainKeys    = list(`public, pub, publishable, cache, primary, foreign, partition, sort, idempotency, project, issue, object, s3, row, routing, gpg`)
	pagingTokens = list(`page, paging, pagination, next, prev, previous, continuation, continue, sync, delta, skip, resume, start, starting, scroll,
		forward, backward, offset, marker`)
	plainTokens = list(`client, request, idempotency, change, booking, departure, eos, bos, pad, unk, stop, special, base, quote, input, output, from, to`)

	// labelEndings may follow a label without changing what it names, as in password_confirmation.
	labelEndings = list(`s, confirm, confirmation, again, repeat, new, old, value, string, base, text, plain, b64, base64, prod, dev, test, live`)

	// aboutEndings end the name of a variable that says something about a credential, as in API_KEY_FILE.
	aboutEndings = list(`id, ids, name, arn, ref, file, path, dir, url, uri, endpoint, header, prefix, type, version, env, var, hash, policy, algorithm, address`)
	// askingVerbs come before a label that is followed by a name, as in "reset password emp_1042".
	askingVerbs = list(`reset, forgot, get, describe, delete, edit`)
	// owners are followed by a name, as in "the password for user: lee42".
	owners = list(`user, username, account, employee, customer, id, ticket`)

	// copulas join a label to its value in prose.
	copulas = list(`is, was, to, as, ist, lautet, war, est, c'est, es, era, è, é, är, er, on, jest, je, este, adalah, là, это, είναι, היא, هي, -, –, —, ->, →`)
	// closeCopulas do so in scripts that put no space around them. Of two that begin alike, the longer comes first.
	closeCopulas = list(`就是, 是, 为, 為, 改为, 改成, 修改为, 设为, 设置为, 设置成, 重置为, は, が, を, 는, 은, 가, 를, 을, คือ`)
	// prepositions begin a phrase between the two, as in "the password for the staging server is".
	prepositions = list(`for, of, on, at, in, i, has, will, should, für, zum, zur, von, de, du, pour, del, para, do, da, per, di, voor, от, для, к, của`)

	// ordinaryWords are what text says about a credential in the place where it could have given it.
	ordinaryWords = list(`string, text, number, integer, boolean, object, bytes, optional, none, null, undefined, empty, blank, unset, unknown, hidden, secretstr,
		wrong, incorrect, correct, invalid, valid, weak, strong, medium, good, fine, okay, right, same, different, short, long, simple, complex, easy, secure,
		insecure, safe, unsafe, private, confidential, sensitive, case-sensitive, mandatory, necessary, important, temporary, unique, active, inactive,
		ready, reset, sent, lost, gone, stolen, broken, forgotten, known, shown, written, given, taken, chosen, below, above, here, there, this, that, what,
		somewhere, unclear, absent, present, success, successful, failure, error, mismatch, default, current, enough, secret, password, change, update,
		true, false, required, missing, expired, changed, unchanged, updated, masked, not set, pending, done, completed, enabled, disabled, too_short,
		falsch, vergessen, erforderlich, ungültig, abgelaufen, requis, obligatoire, oublié, incorrecta, incorrecto, obligatoria, requerida, incorreta, неверный`)
	ordinaryEndings = list(`ed, ing, ble, ly`)
)
