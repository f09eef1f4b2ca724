// Command serve runs modeltest's server for tests that may not import it.
//
//	serve SCRIPT.json [LOG]
//
// It prints its base URL, and serves until its standard input closes. LOG gets
// the body of every request, one a line. All fields of the script are optional:
//
//	{
//	  "turns": [{"calls": [{"name": "list_songs", "arguments": {"page": 1}}]}, {"text": "Done."}],
//	  "cases": [{"contains": "exec_code", "turns": [{"text": "Used for requests that hold the text."}]}],
//	  "first": [{"status": 503, "body": "Given to the server's first request."}],
//	  "key": "demanded of every request",
//	  "flaky": 0.2
//	}
package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"

	"github.com/toolgap/toolgap/harness/internal/modeltest"
)

type script struct {
	Turns []modeltest.Reply
	Cases []struct {
		Contains string
		Turns    []modeltest.Reply
	}
	First []modeltest.Reply
	Key   string
	Flaky float64
}

func (s script) reply(r modeltest.Request) modeltest.Reply {
	// It repeats a wrong key, as some servers do, so that tests can look for leaks.
	if key := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ") + r.Header.Get("X-Api-Key"); s.Key != "" && key != s.Key {
		return modeltest.Reply{Status: http.StatusUnauthorized, Body: fmt.Sprintf(`{"error":{"message":%q}}`, "Wrong key: "+key)}
	}
	for _, c := range s.Cases {
		if strings.Contains(r.Body, c.Contains) {
			return modeltest.Turns(c.Turns...)(r)
		}
	}
	return modeltest.Turns(s.Turns...)(r)
}

func serve(args []string) error {
	if len(args) == 0 {
		return errors.New("usage: serve SCRIPT.json [LOG]")
	}
	text, err := os.ReadFile(args[0])
	if err != nil {
		return err
	}
	var s script
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&s); err != nil {
		return err
	}
	log := io.Discard
	if len(args) > 1 {
		if log, err = os.Create(args[1]); err != nil {
			return err
		}
	}
	model := modeltest.Model(s.reply).Flaky(s.Flaky, 1).After(s.First...)
	server := httptest.NewServer(modeltest.Model(func(r modeltest.Request) modeltest.Reply {
		_, _ = io.WriteString(log, strings.ReplaceAll(r.Body, "\n", " ")+"\n")
		return model(r)
	}))
	fmt.Println(server.URL + "/v1")
	_, err = io.Copy(io.Discard, os.Stdin)
	return err
}

func main() {
	if err := serve(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}
