package rundir

import (
	"cmp"
	"crypto/rand"
	"errors"
	"io/fs"
	mathrand "math/rand/v2"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"toolcanary/internal/util/fault"
)

const (
	nodeFile   = ".node"
	leaseTries = 3
)

// leaseTerm is how long a dead machine keeps a run from the others.
const leaseTerm = 45 * time.Second

// lease keeps other machines out, as a file lock keeps out other processes. A machine
// writes an object of its own and then lists them all: of two that do so at once, at
// least one sees the other and withdraws. So the store needs no conditional write,
// and since it dates the objects itself, no two clocks are compared.
type lease struct {
	*remote
	place      string
	kind, name string

	renewing sync.Mutex
	renewed  time.Time
}

// lease needs the file lock of the same kind. That proves that an earlier lease of this machine is a dead process's.
func (d *Dir) lease(kind string, wait bool) (release func(), held bool, err error) {
	node, err := d.node()
	if err != nil {
		return nil, false, d.unwritable(err)
	}
	l := &lease{remote: d.remote, place: d.root, kind: kind + ".", name: kind + "." + node}
	for try := 1; ; try++ {
		l.renewed = wallClock()
		if held, err = l.claim(); held {
			return l.keep(), true, nil
		} else if err != nil {
			return nil, false, err
		}
		if err := l.store.Delete(l.object(l.name)); err != nil || !wait && try == leaseTries {
			return nil, false, err
		}
		time.Sleep(mathrand.N(leaseTerm / 100 * time.Duration(min(try, 10))))
	}
}

// wallClock goes on while the machine sleeps, which the monotonic clock may not.
func wallClock() time.Time { return time.Now().Round(0) }

// node names this mirror of the run.
func (d *Dir) node() (string, error) {
	lock := flock.New(d.LocalPath(nodeFile + "-lock"))
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer func() { _ = lock.Close() }()
	name, err := os.ReadFile(d.LocalPath(nodeFile))
	if errors.Is(err, fs.ErrNotExist) {
		name = []byte(rand.Text())
		err = CommitFile(d.LocalPath(nodeFile), Bytes(name))
	}
	return string(name), err
}

func (l *lease) object(name string) string { return l.key(name) }

func (l *lease) write() error {
	return l.store.Upload(l.object(l.name), strings.NewReader(rand.Text()))
}

// claim writes the lease, deletes those that have run out, and reports whether no other is left.
func (l *lease) claim() (alone bool, err error) {
	if err := l.write(); err != nil {
		return false, err
	}
	all, err := l.list(".", l.kind)
	mine := slices.IndexFunc(all, func(o Object) bool { return o.Key == l.name })
	if err != nil || mine < 0 {
		return false, err
	}
	for i, other := range all {
		if i == mine {
			continue
		}
		if all[mine].Modified.Sub(other.Modified) < leaseTerm {
			return false, nil
		}
		if err := l.store.Delete(l.object(other.Key)); err != nil {
			return false, err
		}
	}
	return true, nil
}

func (l *lease) keep() (release func()) {
	l.mu.Lock()
	l.leases = append(l.leases, l)
	l.mu.Unlock()
	quit := make(chan struct{})
	var keeping sync.WaitGroup
	keeping.Go(func() {
		for {
			select {
			case <-time.After(leaseTerm / 5):
				l.renewAfter(0)
			case <-quit:
				return
			}
		}
	})
	return sync.OnceFunc(func() {
		close(quit)
		keeping.Wait()
		l.mu.Lock()
		l.leases = slices.DeleteFunc(l.leases, func(other *lease) bool { return other == l })
		l.mu.Unlock()
		if l.err() == nil {
			_ = l.store.Delete(l.object(l.name)) // if this fails, it runs out
		}
	})
}

// renewAfter renews a lease of at least this age. One that may have run out, as in an outage, is kept only if nobody took it meanwhile.
func (l *lease) renewAfter(age time.Duration) {
	l.renewing.Lock()
	defer l.renewing.Unlock()
	started := wallClock()
	if l.err() != nil || started.Sub(l.renewed) < age {
		return
	}
	_, err := l.store.Version(l.object(l.name))
	kept := err == nil
	if kept {
		err = l.write()
	}
	if err == nil && time.Since(l.renewed) > leaseTerm*3/4 {
		kept, err = l.claim()
	}
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	if l.renewed = started; err != nil || !kept {
		l.fail(cmp.Or(err, fault.Incomplete(l.place+": another machine took over while this one could not reach the store", "Run the same command when that one has ended.")))
	}
}

// mayWrite fails once a lease is lost.
func (r *remote) mayWrite() error {
	r.mu.Lock()
	leases := slices.Clone(r.leases)
	r.mu.Unlock()
	for _, l := range leases {
		l.renewAfter(leaseTerm / 2)
	}
	return r.err()
}
