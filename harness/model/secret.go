package model

import (
	"encoding/json"
	"net/url"
	"strings"
)

// secret is a key. It sits behind a function, so that printing a client cannot show it.
type secret struct {
	variable string
	value    func() string
	hide     func(text string) string
}

// minSecret is the length below which a key is taken for a placeholder such as
// EMPTY or ollama, a word that may well occur in a reply.
const minSecret = 8

func newSecret(variable, key string) secret {
	s := secret{variable: variable, value: func() string { return key }, hide: func(text string) string { return text }}
	if len(key) < minSecret {
		return s
	}
	quoted, _ := json.Marshal(key)
	escaped := string(quoted[1 : len(quoted)-1])
	forms := []string{key, escaped, strings.ReplaceAll(escaped, "/", `\/`), url.QueryEscape(key)}
	s.hide = func(text string) string {
		for _, form := range forms {
			text = strings.ReplaceAll(text, form, "[key]")
		}
		return text
	}
	return s
}
