package rundir

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strings"

	"github.com/gofrs/flock"

	"toolcanary/internal/util/fault"
)

// The locks are the operating system's, so a killed process leaves none behind.
const (
	runLock   = ".lock"
	setupLock = ".lock-setup"
)

// ErrBusy is among the causes of an error from Lock or LockShard when another process holds the lock.
var ErrBusy = errors.New("the run is busy")

// Lock makes this process the run's only writer, until release is called.
func (d *Dir) Lock() (release func(), err error) {
	if release, err = d.exclusive(runLock, false, "this run"); err == nil {
		d.removeTemporaries()
	}
	return release, err
}

// LockShard lets this process write one shard's events, beside the writers of other shards and no one else.
// In an object store it keeps out only this machine's processes, so that a dead node holds up no
// other. Two nodes that run one shard repeat its trials, and ingest counts each once.
func (d *Dir) LockShard(shard string) (release func(), err error) {
	// Another shard's generate holds the run for a moment, so wait for it.
	releaseSetup, err := d.lock(setupLock, waitForLock, "")
	if err != nil {
		return nil, err
	}
	defer releaseSetup()
	releaseRun, err := d.lock(runLock, (*flock.Flock).TryRLock, "this run")
	if err != nil {
		return nil, err
	}
	releaseShard, err := d.lock(runLock+"-"+shard, (*flock.Flock).TryLock, "shard "+shard+" of this run")
	if err != nil {
		releaseRun()
		return nil, err
	}
	return func() { releaseShard(); releaseRun() }, nil
}

// LockSetup waits until no other process is generating the run.
func (d *Dir) LockSetup() (release func(), err error) {
	return d.exclusive(setupLock, true, "")
}

func waitForLock(lock *flock.Flock) (bool, error) { return true, lock.Lock() }

// exclusive takes a file lock and, in an object store, a lease too.
func (d *Dir) exclusive(name string, wait bool, what string) (release func(), err error) {
	take := (*flock.Flock).TryLock
	if wait {
		take = waitForLock
	}
	unlock, err := d.lock(name, take, what)
	if err != nil || d.remote == nil {
		return unlock, err
	}
	giveUp, held, err := d.takeLease(name, wait)
	if !held {
		unlock()
		return nil, cmp.Or(err, d.busy(what, fmt.Sprintf(" It is on another machine; if that has died, its hold ends within %v.", leaseTerm)))
	}
	return func() { giveUp(); unlock() }, nil
}

func (d *Dir) lock(name string, take func(*flock.Flock) (bool, error), what string) (release func(), err error) {
	// Opened for writing, since NFS gives an exclusive lock on no other terms.
	lock := flock.New(d.LocalPath(name), flock.SetFlag(os.O_CREATE|os.O_RDWR), flock.SetPermissions(0o666))
	held, err := take(lock)
	if err != nil {
		return nil, d.unwritable(err)
	}
	if !held {
		return nil, d.busy(what, "")
	}
	return func() { _ = lock.Close() }, nil
}

func (d *Dir) busy(what, more string) error {
	return &fault.Error{
		Place: d.root, Problem: "another toolcanary process is working on " + what, Cause: ErrBusy, Status: fault.StatusBadInput,
		Fix: "Wait for it to end, or name another run with --run DIR. To share one run, give each process a --shard." + more,
	}
}

func (d *Dir) unwritable(err error) error {
	if fault.IsDiskFull(err) {
		return err
	}
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		err = inner.Err
	}
	return fault.Input(d.root, "cannot be written to: "+err.Error(), "Name a folder of your own with --run DIR, or copy the run to one.")
}

// removeTemporaries frees the space that killed commits took.
func (d *Dir) removeTemporaries() {
	for _, folder := range []string{".", EventsDir, RejectsDir, TablesDir, SMVDir, ReportDir, stampsDir, ShardsDir} {
		entries, _ := os.ReadDir(d.LocalPath(folder))
		for _, entry := range entries {
			if strings.HasPrefix(entry.Name(), temporaryPrefix) {
				_ = os.Remove(d.LocalPath(path.Join(folder, entry.Name())))
			}
		}
	}
}
