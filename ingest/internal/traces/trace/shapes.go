package trace

import (
	"strings"

	"toolcanary/ingest/internal/traces/jsonval"
)

// HoldsMessage reports whether something within depth levels of v has a role and content.
func HoldsMessage(v jsonval.Value, depth int) bool {
	if v.Get("role").IsString() && v.First("content", "parts").Exists() {
		return true
	}
	if depth == 0 {
		return false
	}
	for _, member := range v.Members() {
		if HoldsMessage(member, depth-1) {
			return true
		}
	}
	return v.IsArray() && HoldsMessage(v.At(0), depth-1)
}

// LooksLikeCall reports whether a part that a format does not know is another's call or result, which must not pass as text.
func LooksLikeCall(part jsonval.Value) bool {
	kind := strings.ToLower(part.Get("type").Str())
	return strings.Contains(kind, "tool") || strings.Contains(kind, "function") ||
		part.First("toolUse", "toolResult", "functionCall", "functionResponse").Exists()
}

// HidesCall reports whether a member of a reply is named for calls and has some, as within LangChain's additional_kwargs.
func HidesCall(v jsonval.Value, depth int) bool {
	for key, member := range v.Members() {
		if key == "content" || member.Len() == 0 && !member.IsObject() {
			continue
		}
		key = strings.ToLower(strings.ReplaceAll(key, "_", ""))
		named := strings.HasSuffix(key, "toolcalls") || strings.HasSuffix(key, "toolcall") || strings.HasSuffix(key, "functioncall") || strings.HasSuffix(key, "tooluse")
		if named && (member.IsArray() || member.First("name", "function", "toolName").Text() != "") || depth > 0 && HidesCall(member, depth-1) {
			return true
		}
	}
	return false
}
