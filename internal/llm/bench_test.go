package llm

import (
	"bufio"
	"bytes"
	"fmt"
	"net"
	"strconv"
	"strings"
	"testing"

	"toolcanary/internal/config"
	"toolcanary/internal/tool"
)

// BenchmarkTurn is the client's share of one turn with 84 tools: Try, Read and Answer.
// It includes the loopback server, which only skips each request and writes a fixed reply.
func BenchmarkTurn(b *testing.B) {
	tools := make([]tool.Tool, 84)
	for i := range tools {
		tools[i] = tool.Tool{Name: fmt.Sprint("tool_", i), Description: strings.Repeat("word ", 92), Schema: testTools[0].Schema}
	}
	box := NewToolbox(tools, config.Model{ToolsAs: config.ToolsNative})
	b.Setenv("TEST_KEY", "sk-0123456789abcdefghijklmnopqrstuvwxyz")
	client, err := NewClient(config.Model{Model: "m", APIKeyEnv: "TEST_KEY", TimeoutSeconds: 30, Concurrency: 1, URL: serveFixed(b,
		`{"id":"chatcmpl-1","object":"chat.completion","created":1798188771,"model":"m","choices":[{"index":0,"finish_reason":"tool_calls","message":`+
			`{"role":"assistant","content":null,"tool_calls":[{"id":"call_1","type":"function","function":{"name":"tool_7","arguments":"{\"city\":\"Oslo\"}"}}]}}],`+
			`"usage":{"prompt_tokens":13000,"completion_tokens":20,"total_tokens":13020,"prompt_tokens_details":{"cached_tokens":12900}}}`)})
	if err != nil {
		b.Fatal(err)
	}
	defer client.Close()
	b.ReportAllocs()
	b.SetBytes(int64(box.Bytes()))
	for b.Loop() {
		conversation := box.Begin()
		conversation.Say("user", "What is the weather in Oslo?")
		response, err := client.Try(b.Context(), conversation)
		if err != nil {
			b.Fatal(err)
		}
		conversation.Answer(box.Read(response), []string{`{"celsius":4}`})
	}
}

func serveFixed(b *testing.B, reply string) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() { _ = listener.Close() })
	answer := fmt.Appendf(nil, "HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n%s", len(reply), reply)
	go func() {
		connection, err := listener.Accept()
		if err != nil {
			return
		}
		defer func() { _ = connection.Close() }()
		in := bufio.NewReaderSize(connection, 128<<10)
		for length := 0; err == nil; {
			var line []byte
			line, err = in.ReadSlice('\n')
			if value, found := bytes.CutPrefix(line, []byte("Content-Length: ")); found {
				length, _ = strconv.Atoi(string(bytes.TrimSpace(value)))
			} else if string(line) == "\r\n" {
				_, _ = in.Discard(length)
				_, err = connection.Write(answer)
			}
		}
	}()
	return "http://" + listener.Addr().String()
}
