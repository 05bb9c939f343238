package llm

// HideKeys replaces each of keys in text, however it is escaped there.
func HideKeys(text string, keys []string) string {
	for _, key := range keys {
		text = secret(key).hide(text)
	}
	return text
}
