// Package s3 keeps runs in S3, or in a store that speaks its protocol.
package s3

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"time"

	"gocloud.dev/blob"

	"toolcanary/internal/rundir"
)

// How long one try may take before the store counts as unreachable.
const (
	askTimeout      = 30 * time.Second
	transferTimeout = 30 * time.Minute
)

// bucket is a rundir.Store.
type bucket struct {
	objects        *blob.Bucket
	name, endpoint string
	*patience
}

func (b *bucket) Address() string { return b.endpoint }

func (b *bucket) Version(key string) (version string, err error) {
	err = b.retry(key, askTimeout, func(ctx context.Context) error {
		attributes, err := b.objects.Attributes(ctx, key)
		if err == nil {
			version = fmt.Sprint(attributes.ETag, attributes.ModTime.Unix())
		}
		return err
	})
	return version, err
}

func (b *bucket) List(prefix string) (objects []rundir.Object, err error) {
	const pageSize = 1000
	for token := blob.FirstPageToken; err == nil && len(token) > 0; {
		err = b.retry(prefix, askTimeout, func(ctx context.Context) error {
			page, next, err := b.objects.ListPage(ctx, token, pageSize, &blob.ListOptions{Prefix: prefix, Delimiter: "/"})
			if err != nil {
				return err
			}
			for _, object := range page {
				objects = append(objects, rundir.Object{Key: object.Key, Modified: object.ModTime})
			}
			token = next
			return nil
		})
	}
	return objects, err
}

func (b *bucket) Download(key string, to *os.File) error {
	return b.retry(key, transferTimeout, func(ctx context.Context) error {
		if err := to.Truncate(0); err != nil {
			return err
		}
		return b.objects.Download(ctx, key, io.NewOffsetWriter(to, 0), nil)
	})
}

func (b *bucket) Upload(key string, from io.ReadSeeker) error {
	kind := "application/octet-stream"
	if path.Ext(key) == ".html" { // so that a browser shows a report where it lies
		kind = "text/html; charset=utf-8"
	}
	return b.retry(key, transferTimeout, func(ctx context.Context) error {
		if _, err := from.Seek(0, io.SeekStart); err != nil {
			return err
		}
		return b.objects.Upload(ctx, key, from, &blob.WriterOptions{ContentType: kind})
	})
}

func (b *bucket) Delete(key string) error {
	err := b.retry(key, askTimeout, func(ctx context.Context) error { return b.objects.Delete(ctx, key) })
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
