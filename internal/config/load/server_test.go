package load

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"toolcanary/internal/config"
	"toolcanary/internal/util/tree"
)

// TestMain lets the test binary stand in as a server with one quirk.
func TestMain(m *testing.M) {
	switch quirk := os.Getenv("QUIRK"); quirk {
	case "":
		os.Exit(m.Run())
	case "sdk":
		_ = sdkServer(nil).Run(context.Background(), &mcp.StdioTransport{})
	case "newest only":
		_ = sdkServer([]string{newestRevision}).Run(context.Background(), &mcp.StdioTransport{})
	case "child":
		signal.Ignore(syscall.SIGTERM)
		time.Sleep(time.Minute)
	default:
		serveByHand(quirk)
	}
}

const (
	newestRevision = "2026-07-28"
	// unsorted would come out in another order after a trip through a map.
	unsorted = `{"type":"object","properties":{"zone":{"type":"string","maxLength":9007199254740993},"area":{"type":"string"}}}`
)

var served = []string{"echo", "fail", "wipe"}

func quirky(t *testing.T, quirk string) config.ToolSource {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	return config.ToolSource{MCP: &config.Server{Command: []string{self}, Dir: t.TempDir(), Env: map[string]string{"QUIRK": quirk}}}
}

// sdkServer gives one tool a page.
func sdkServer(revisions []string) *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "test", Version: "1"}, &mcp.ServerOptions{PageSize: 1, SupportedProtocolVersions: revisions})
	for _, name := range served {
		server.AddTool(&mcp.Tool{Name: name, InputSchema: json.RawMessage(unsorted)}, func(_ context.Context, call *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: string(call.Params.Arguments)}}, IsError: name == "fail"}, nil
		})
	}
	return server
}

// serveByHand speaks the first revision, and crashes at a method that it does not know, as early servers do.
func serveByHand(quirk string) {
	switch quirk {
	case "slow":
		time.Sleep(300 * time.Millisecond)
	case "crash":
		fmt.Fprintln(os.Stderr, "no database for", os.Getenv("API_TOKEN"), os.Args[1:])
		os.Exit(7)
	case "rubbish":
		for {
			fmt.Println("\x1b[2J\xff <html>")
			time.Sleep(time.Millisecond)
		}
	case "endless line":
		for chunk := strings.Repeat("x", 1<<20); ; {
			fmt.Print(chunk)
		}
	case "parent":
		child := exec.Command(os.Args[0])
		child.Env, child.Stdout, child.Stderr = []string{"QUIRK=child"}, os.Stdout, os.Stderr
		if child.Start() != nil || os.WriteFile("pids", fmt.Append(nil, os.Getpid(), child.Process.Pid), 0o666) != nil {
			os.Exit(1)
		}
		signal.Ignore(syscall.SIGTERM)
		defer time.Sleep(time.Minute)
	}
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		request := tree.Raw(lines.Text()).Node()
		if request.Get("id") == nil || quirk == "silent" {
			continue
		}
		if quirk == "chatty" {
			fmt.Print("\ufeffstarting\r\n\n{\"level\":\"info\",\"id\":1}\n[1,2]\n" + `{"jsonrpc":"2.0","method":"notifications/message","params":{"level":"info","data":"x"}}` + "\nworking {1/3}... ")
		}
		if answer := answerByHand(quirk, request.Get("method").Str(), request.Get("params")); answer != "" {
			fmt.Printf("{\"jsonrpc\":\"2.0\",\"id\":%s,%s}\r\n", request.Get("id").Raw(), answer)
		}
	}
}

func answerByHand(quirk, method string, params *tree.Node) string {
	switch method {
	case "initialize":
		return `"result":{"protocolVersion":"2024-11-05","capabilities":{"tools":{}},"serverInfo":{"name":"old","version":"1"}}`
	case "tools/list":
		if strings.HasPrefix(quirk, "empty") {
			return pageWithEmptyCursor(quirk, params.Get("cursor") != nil)
		}
		return pageByHand(quirk, params.Get("cursor").Str())
	case "tools/call":
		log, _ := os.OpenFile("calls", os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o666)
		fmt.Fprintln(log, params.Get("name").Str())
		switch params.Get("arguments").Get("zone").Str() {
		case "crash":
			os.Exit(9)
		case "hang":
			return ""
		case "coded":
			return fmt.Sprintf(`"error":{"code":%s,"message":"no such resource"}`, params.Get("arguments").Get("code").Raw())
		case "environment":
			return fmt.Sprintf(`"result":{"content":[{"type":"text","text":%q}]}`, strings.Join(os.Environ(), "\n"))
		case "invalid":
			return `"error":{"code":-32602,"message":"no such zone"}`
		}
		return `"result":{"content":[{"type":"text","text":"as ` + os.Getenv("API_TOKEN") + `"},{"type":"image","data":"","mimeType":"image/png"}]}`
	}
	panic("unknown method " + method)
}

func entry(name, description string) string {
	return fmt.Sprintf(`{"name":%q,"description":%q,"inputSchema":%s}`, name, description, unsorted)
}

// pageWithEmptyCursor means a second page by a nextCursor of "", or else the end of the list.
func pageWithEmptyCursor(quirk string, hasCursor bool) string {
	first, rest := entry("echo", ""), entry("fail", "")+","+entry("wipe", "")
	switch {
	case quirk == "empty cursor" && hasCursor:
		return `"result":{"tools":[` + rest + `]}`
	case quirk == "empty cursor":
		return `"result":{"tools":[` + first + `],"nextCursor":""}`
	case quirk == "empty refused" && hasCursor:
		return `"error":{"code":-32602,"message":"invalid cursor"}`
	}
	return `"result":{"tools":[` + first + "," + rest + `],"nextCursor":""}`
}

func pageByHand(quirk, cursor string) string {
	switch {
	case quirk == "no tools":
		return `"result":{"tools":[]}`
	case quirk == "refuses":
		return `"error":{"code":-32601,"message":"tools are off"}`
	case cursor == "":
		return `"result":{"tools":[` + entry("echo", "for "+os.Getenv("API_TOKEN")) + `],"nextCursor":"b"}`
	case quirk == "stalls":
		return ""
	case quirk == "dies":
		os.Exit(3)
	case quirk == "circle":
		return `"result":{"tools":[],"nextCursor":"b"}`
	case quirk == "repeats":
		return `"result":{"tools":[` + entry("echo", "") + `]}`
	case quirk == "flawed":
		return `"result":{"tools":[{"name":"fail","description":5},{"name":"wipe","outputSchema":{"$ref":"#/$defs/Gone"}}]}`
	case quirk == "long line":
		return `"result":{"tools":[` + entry("fail", strings.Repeat("x", 2<<20)) + "," + entry("wipe", "") + `]}`
	}
	return `"result":{"tools":[` + entry("fail", "") + "," + entry("wipe", "") + `]}`
}
