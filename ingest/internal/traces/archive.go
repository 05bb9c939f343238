package traces

import (
	"archive/zip"
	"context"
	"errors"
	"io"
	"math/bits"
	"os"

	"github.com/klauspost/compress/zstd"
)

var (
	errBadArchive = errors.New("the zip archive is cut off or damaged")
	errOverlaps   = errors.New("the zip archive's members overlap, or reach past its end")
)

// frameArchive gives a zip to the format that claims it, or else reads the logs in it. whole is source from its first byte.
func (r *reading) frameArchive(ctx context.Context, name string, source, whole io.Reader) {
	file, ok := source.(*os.File)
	if !ok || !seekable(file) {
		copied, err := newSpool()
		if err == nil {
			defer func() { _ = copied.Close() }()
			file = copied.File
			_, err = io.Copy(file, whole)
		}
		if err != nil {
			r.add(ctx, entry{step: func(*output) error { return spoolFailed(err) }})
			return
		}
	}
	archive, err := openArchive(file)
	if err != nil {
		r.rejectFile(ctx, name, err)
		return
	}
	for _, format := range r.formats {
		if format.unzip == nil || !r.forced && !format.claimsArchive(archive) {
			continue
		}
		done := make(chan struct{})
		unzip := func(out *output) error {
			defer close(done)
			defer out.identities.endFile()
			return format.unzip(ctx, name, archive, out)
		}
		if r.add(ctx, entry{step: unzip}) && r.flush(ctx) {
			select { // the file must stay open
			case <-done:
			case <-ctx.Done():
			}
		}
		return
	}
	r.frameMembers(ctx, name, archive)
}

func seekable(file *os.File) bool {
	info, err := file.Stat()
	return err == nil && info.Mode().IsRegular()
}

// openArchive refuses a zip whose members together expand too far. archive/zip holds each to the size that it declares.
func openArchive(file *os.File) (*zip.Reader, error) {
	size, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return nil, explain(err)
	}
	archive, err := zip.NewReader(file, size)
	if err != nil {
		return nil, errBadArchive
	}
	var total, carry uint64
	unused := uint64(size)
	for _, member := range archive.File {
		if member.CompressedSize64 > unused {
			return nil, errOverlaps
		}
		unused -= member.CompressedSize64
		if total, carry = bits.Add64(total, member.UncompressedSize64, 0); carry > 0 || total > uint64(max(freeExpansion, size*maxExpansion)) {
			return nil, errExpands
		}
	}
	archive.RegisterDecompressor(zstd.ZipMethodWinZip, unzstd)
	return archive, nil
}

func (r *reading) frameMembers(ctx context.Context, name string, archive *zip.Reader) {
	logs := 0
	for _, member := range archive.File {
		inner := name + ":" + member.Name
		switch {
		case ctx.Err() != nil:
			return
		case member.FileInfo().IsDir():
		case hidden(member.Name) || !namedLikeLog(member.Name):
			r.add(ctx, entry{step: func(out *output) error { return out.skip(inner, "its name is not that of a log") }})
		default:
			logs++
			content, err := member.Open()
			if err != nil {
				content = failing{err}
			}
			r.frameStream(ctx, inner, content)
			_ = content.Close()
		}
	}
	if logs == 0 {
		r.rejectFile(ctx, name, noFormat("file"))
	}
}

// parseMember reads one member of an archive as a record. Its error is the reason of a Reject.
func parseMember(member *zip.File) (value, error) {
	if member.UncompressedSize64 > maxRecord {
		return value{}, errTooLarge
	}
	content, err := member.Open()
	if err != nil {
		return value{}, explain(err)
	}
	defer func() { _ = content.Close() }()
	text, err := io.ReadAll(asUTF8(content))
	if err != nil {
		return value{}, explain(err)
	}
	return parse(frozen(text))
}
