package traces

import (
	"archive/zip"
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
)

// inspect reads the logs of Inspect AI: one JSON document, or a zip with a member for each sample.
var inspect = format{
	name:   "inspect",
	claims: isInspectLog,
	decode: decodeInspect,
	lists:  [][]string{{"samples"}},
	open:   openInspect,
	claimsArchive: func(archive *zip.Reader) bool {
		return slices.ContainsFunc(archive.File, func(f *zip.File) bool { return f.Name == inspectStart || f.Name == inspectHeader })
	},
	unzip: unzipInspect,
}

// A run writes inspectStart first, and inspectHeader only if it lives to its end.
const (
	inspectStart  = "_journal/start.json"
	inspectHeader = "header.json"
)

const noSamples = "the Inspect log has no samples"

var (
	errNoEval  = errors.New("this is no Inspect log: it has no eval with a task and a model")
	errChunked = errors.New("the sample is stored in chunks, which cannot be read; import the log that it was converted from")
)

func isInspectLog(v value) bool {
	return v.get("eval").get("task").isString() && v.get("eval").get("model").isString()
}

func decodeInspect(r record) (step, error) {
	if !isInspectLog(r.value) {
		return nil, errNoEval
	}
	log, samples := readInspectLog(r.get("eval")), r.get("samples")
	log.survey(samples)
	return func(out *output) error {
		if samples.length() == 0 {
			return out.skip(r.place.File, noSamples)
		}
		at, text, offset := r.place, r.raw(), 0
		for i, sample := range samples.elements() {
			if ahead := strings.Index(text[offset:], strings.TrimSpace(sample.raw())); ahead >= 0 {
				at.Line += int64(strings.Count(text[offset:offset+ahead], "\n"))
				offset += ahead
			}
			if err := log.emit(i, sample, at, out); err != nil {
				return err
			}
		}
		return nil
	}, nil
}

func (log *inspectLog) emit(i int, sample value, at Place, out *output) error {
	t, err := log.trace(sample, at)
	if err != nil {
		return out.reject(at, fmt.Errorf("sample %d: %w", i+1, err))
	}
	return out.trace(t)
}

func unzipInspect(ctx context.Context, file string, archive *zip.Reader, out *output) error {
	if out.sink.Done != nil {
		defer out.sink.Done(file)
	}
	// Inspect adds a member again to replace it.
	latest := map[string]*zip.File{}
	for _, member := range archive.File {
		latest[member.Name] = member
	}
	at := func(member string) Place { return Place{File: file + ":" + member, Line: 1} }
	var log *inspectLog
	for _, name := range []string{inspectHeader, inspectStart} {
		if latest[name] == nil || log != nil {
			continue
		}
		header, err := parseMember(latest[name])
		if err == nil && isInspectLog(header) {
			log = readInspectLog(header.get("eval"))
		} else if err := out.reject(at(name), cmp.Or(err, errNoEval)); err != nil {
			return err
		}
	}
	if log == nil {
		return out.reject(Place{File: file, Line: 1}, errNoEval)
	}
	var samples []*zip.File
	for _, member := range archive.File {
		switch name := member.Name; {
		case latest[name] != member || path.Ext(name) != ".json" || ctx.Err() != nil:
		case name == "summaries.json" || latest["summaries.json"] == nil && path.Dir(name) == "_journal/summaries":
			summaries, _ := parseMember(member)
			log.survey(summaries)
		case strings.HasPrefix(name, "samples/") && (strings.Contains(path.Base(name), "_epoch_") || !strings.Contains(name, "_epoch_") || isChunked(name)):
			samples = append(samples, member)
		}
	}
	if samples == nil {
		return cmp.Or(ctx.Err(), out.skip(file, noSamples))
	}
	badRun := 0
	for _, member := range samples {
		t, err := log.member(member, at(member.Name))
		if err == nil {
			badRun, err = 0, out.trace(t)
		} else if badRun++; badRun > maxBadRun {
			return out.reject(at(member.Name), errGivenUp)
		} else {
			err = out.reject(at(member.Name), err)
		}
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
	}
	return nil
}

func isChunked(member string) bool { return path.Base(member) == "sample.json" }

func (log *inspectLog) member(member *zip.File, at Place) (Trace, error) {
	if isChunked(member.Name) {
		return Trace{}, errChunked
	}
	sample, err := parseMember(member)
	if err != nil {
		return Trace{}, err
	}
	return log.trace(sample, at)
}
