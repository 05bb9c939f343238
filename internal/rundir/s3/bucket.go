// Package s3 keeps runs in S3, or in a store that speaks its protocol.
package s3

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/minio/minio-go/v7"

	"toolcanary/internal/rundir"
)

// How long one try may take before the store counts as unreachable.
const (
	askTimeout      = 30 * time.Second
	listTimeout     = 5 * time.Minute
	transferTimeout = 30 * time.Minute
)

// bucket is a rundir.Store.
type bucket struct {
	*server
	name string
}

func (b *bucket) Address() string { return b.endpoint }

func (b *bucket) Version(key string) (version string, err error) {
	err = b.retry(key, askTimeout, func(ctx context.Context) error {
		object, err := b.client.StatObject(ctx, b.name, key, minio.StatObjectOptions{})
		if err == nil {
			version = fmt.Sprintf(`"%s"%d`, object.ETag, object.LastModified.Unix()) // as mirrors have noted it
		}
		return err
	})
	return version, err
}

func (b *bucket) List(prefix string) (objects []rundir.Object, err error) {
	err = b.retry(prefix, listTimeout, func(ctx context.Context) error {
		objects = nil
		for object := range b.client.ListObjectsIter(ctx, b.name, minio.ListObjectsOptions{Prefix: prefix, FetchOwner: new(false)}) {
			if object.Err != nil {
				return object.Err
			}
			objects = append(objects, rundir.Object{Key: object.Key, Modified: object.LastModified})
		}
		return ctx.Err() // the client ends a listing without an error when time runs out between pages
	})
	slices.SortFunc(objects, func(a, b rundir.Object) int { return strings.Compare(a.Key, b.Key) })
	return objects, err
}

func (b *bucket) Download(key string, to *os.File) error {
	return b.retry(key, transferTimeout, func(ctx context.Context) error {
		if err := to.Truncate(0); err != nil {
			return err
		}
		content, _, _, err := minio.Core{Client: b.client}.GetObject(ctx, b.name, key, minio.GetObjectOptions{})
		if err != nil {
			return err
		}
		defer func() { _ = content.Close() }()
		_, err = io.Copy(io.NewOffsetWriter(to, 0), content)
		return err
	})
}

func (b *bucket) Upload(key string, from io.ReadSeeker) error {
	// Every store can check an MD5 sum, but not all can read a body that is signed in chunks.
	options := minio.PutObjectOptions{SendContentMd5: true, DisableContentSha256: true}
	if path.Ext(key) == ".html" { // so that a browser shows a report where it lies
		options.ContentType = "text/html; charset=utf-8"
	}
	size, err := from.Seek(0, io.SeekEnd)
	if err != nil {
		return err
	}
	return b.retry(key, transferTimeout, func(ctx context.Context) error {
		if _, err := from.Seek(0, io.SeekStart); err != nil {
			return err
		}
		// LimitReader hides Close, which the client would call, though a retry needs the file.
		_, err := b.client.PutObject(ctx, b.name, key, io.LimitReader(from, size), size, options)
		return err
	})
}

func (b *bucket) Delete(key string) error {
	err := b.retry(key, askTimeout, func(ctx context.Context) error {
		err := b.client.RemoveObject(ctx, b.name, key, minio.RemoveObjectOptions{})
		if minio.ToErrorResponse(err).StatusCode == http.StatusOK { // the client expects 204, which not every store sends
			return nil
		}
		return err
	})
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
