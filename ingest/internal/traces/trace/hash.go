package trace

import (
	"encoding/binary"
	"encoding/hex"
	"strconv"
	"strings"

	"github.com/zeebo/xxh3"

	"toolcanary/ingest/internal/traces/jsonval"
	"toolcanary/internal/util/digest"
)

// Hash is a running hash of strings. Run directories store what comes of it, so it must never change.
type Hash uint64

// With goes on with texts.
func (h Hash) With(parts ...string) Hash { return Hash(digest.Quick(uint64(h), parts...)) }

// Plus goes on with a number.
func (h Hash) Plus(n uint64) Hash {
	return Hash(xxh3.HashSeed(binary.BigEndian.AppendUint64(make([]byte, 0, 8), n), uint64(h)))
}

func (h Hash) String() string {
	return hex.EncodeToString(binary.BigEndian.AppendUint64(nil, uint64(h)))
}

// ArgumentsHash is the same for arguments that differ only in how their JSON is spelled.
func ArgumentsHash(arguments string) Hash {
	v, err := jsonval.Parse(arguments)
	if err != nil {
		return Hash(0).With(arguments)
	}
	return valueHash(v)
}

// valueHash is the same however the value is spelled, and whatever the order of its members.
func valueHash(v jsonval.Value) (h Hash) {
	switch {
	case v.IsObject():
		for key, member := range v.Members() {
			h += valueHash(member).With(key)
		}
		return h
	case v.IsArray():
		for _, element := range v.Elements() {
			h = h.Plus(uint64(valueHash(element)))
		}
		return h.With("]")
	case v.IsString():
		return h.With(`"`, v.Str())
	}
	if n := v.Number(); n != nil && strings.ContainsAny(v.Raw(), ".eE") {
		return h.With(strconv.FormatFloat(*n, 'f', -1, 64))
	}
	return h.With(v.Raw())
}
