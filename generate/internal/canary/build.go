package canary

import (
	"context"
	"errors"

	"toolcanary/internal/pool"
	"toolcanary/internal/suite"
	"toolcanary/internal/tool"
)

var errUnbuilt = errors.New("canary generation is not written yet")

// BuildPool lists the real tools, then six canaries for each.
func BuildPool(context.Context, []tool.Tool, *pool.Pool, Options) (*pool.Pool, error) {
	return nil, errUnbuilt
}

// ReadPool reads a pool file that a user may have edited.
func ReadPool(string, []byte) (*pool.Pool, error) { return nil, errUnbuilt }

// Withhold lists the canaries that could satisfy a case.
func Withhold(*pool.Pool, []suite.Case) []pool.Withheld { return nil }
