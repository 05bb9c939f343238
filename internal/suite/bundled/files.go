package bundled

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"
)

type file struct {
	Path     string `json:"path"`
	Modified string `json:"modified"`
	Content  string `json:"content"`
}

var originalFiles = fixture[file]("files.yaml")

// files returns this world's files in path order. As on many desktops, paths
// keep their letter case but match without it.
func (w *World) files() []file {
	all := slices.Collect(maps.Values(w.written))
	for _, f := range originalFiles() {
		if _, replaced := w.written[strings.ToLower(f.Path)]; !replaced {
			all = append(all, f)
		}
	}
	slices.SortFunc(all, func(a, b file) int { return strings.Compare(a.Path, b.Path) })
	return all
}

// cleanPath returns a path relative to the workspace, which is itself "".
func cleanPath(p string) string {
	p = strings.TrimPrefix(strings.TrimSpace(p), "~")
	return path.Clean("/" + strings.ReplaceAll(p, `\`, "/"))[1:]
}

// inside reports whether p lies anywhere under the folder dir.
func inside(dir, p string) bool {
	return dir == "" || strings.HasPrefix(strings.ToLower(p), strings.ToLower(dir)+"/")
}

func readFile(w *World, a args) (file, error) {
	want := cleanPath(a.text["path"])
	var hint string
	for _, f := range w.files() {
		switch {
		case strings.EqualFold(f.Path, want):
			return f, nil
		case inside(want, f.Path):
			return file{}, fmt.Errorf("%.60q is a folder, not a file", a.text["path"])
		case strings.EqualFold(path.Base(f.Path), path.Base(want)):
			hint = fmt.Sprintf("; did you mean %.60q?", f.Path)
		}
	}
	return file{}, fmt.Errorf("no such file %.60q%s", want, hint)
}

type receipt struct {
	Path         string `json:"path"`
	BytesWritten int    `json:"bytes_written"`
}

func writeFile(w *World, a args) (receipt, error) {
	target := cleanPath(a.text["path"])
	if target == "" {
		return receipt{}, errors.New("the path must name a file")
	}
	for _, f := range w.files() {
		switch {
		case strings.EqualFold(f.Path, target):
			target = f.Path
		case inside(target, f.Path):
			return receipt{}, fmt.Errorf("%.60q is a folder, not a file", target)
		case inside(f.Path, target):
			return receipt{}, fmt.Errorf("%.60q is a file, not a folder", f.Path)
		}
	}
	if w.written == nil {
		w.written = map[string]file{}
	}
	content := a.text["content"]
	w.written[strings.ToLower(target)] = file{target, today.Format(time.DateOnly), content}
	return receipt{target, len(content)}, nil
}

type listing struct {
	Folders []string    `json:"folders,omitempty"`
	Files   []fileEntry `json:"files,omitempty"`
}

type fileEntry struct {
	Path      string `json:"path"`
	SizeBytes int    `json:"size_bytes"`
	Modified  string `json:"modified"`
}

func listFiles(w *World, a args) (listing, error) {
	dir := cleanPath(a.text["directory"])
	depth := 0
	if dir != "" {
		depth = strings.Count(dir, "/") + 1
	}
	var result listing
	for _, f := range w.files() {
		if strings.EqualFold(f.Path, dir) {
			return listing{}, fmt.Errorf("%.60q is a file, not a folder", f.Path)
		}
		if !inside(dir, f.Path) {
			continue
		}
		if parts := strings.Split(f.Path, "/"); len(parts) > depth+1 {
			result.Folders = append(result.Folders, path.Join(parts[:depth+1]...))
		} else {
			result.Files = append(result.Files, fileEntry{f.Path, len(f.Content), f.Modified})
		}
	}
	if result.Folders == nil && result.Files == nil {
		return listing{}, fmt.Errorf(`no such folder %.60q; "." is the top of the workspace`, dir)
	}
	result.Folders = slices.Compact(result.Folders)
	return result, nil
}
