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

// A lease keeps other machines out of a run in an object store, as a file lock keeps out other processes.
//
// To claim it, a machine uploads an object named after the lock and itself, and then lists the lock's objects. It holds
// the lease if every other one is older than its own by leaseTerm, and deletes those. Otherwise it deletes its own, and
// tries again after a random pause. Of two machines that claim at once, at least one sees the other, so the store needs
// no conditional write. The store dates the objects, so the machines' clocks need not agree.
//
//	 0 s  A uploads .lock.A and lists only that: A holds the lease
//	 9 s  A uploads .lock.A again to renew it, and then loses its network
//	20 s  B uploads .lock.B, sees that .lock.A is 11 s old, and withdraws
//	60 s  B tries again, sees that .lock.A is 51 s old, deletes it, and holds the lease
//	70 s  A is back. Before its next write it renews, finds .lock.A gone, and stops with an error
type lease struct {
	*remote
	place  string // the run, for messages
	prefix string // of the objects of every machine that claims this lock
	name   string // of this machine's object

	renewing sync.Mutex
	renewed  time.Time
}

const (
	// leaseTerm is how long a dead machine keeps a run from the others.
	leaseTerm  = 45 * time.Second
	renewEvery = leaseTerm / 5
	// renewBeforeWriting is the age at which a write renews the lease first, since the regular renewal is overdue.
	renewBeforeWriting = leaseTerm / 2
	// mayHaveExpired is the age at which a renewal is not enough, since another machine may be taking over.
	mayHaveExpired = leaseTerm * 3 / 4

	claimTries    = 3
	machineIDFile = ".node"
)

// takeLease claims the lease of a lock. The caller holds the file lock of that name, which proves that an earlier
// object of this machine was left by a dead process, and may be replaced.
func (d *Dir) takeLease(lock string, wait bool) (release func(), held bool, err error) {
	machine, err := d.machineID()
	if err != nil {
		return nil, false, d.unwritable(err)
	}
	l := &lease{remote: d.remote, place: d.root, prefix: lock + ".", name: lock + "." + machine}
	for try := 1; ; try++ {
		l.renewed = wallClock()
		if held, err = l.claim(); held {
			return l.keepAlive(), true, nil
		} else if err != nil {
			return nil, false, err
		}
		if err := l.store.Delete(l.key(l.name)); err != nil || !wait && try == claimTries {
			return nil, false, err
		}
		time.Sleep(mathrand.N(leaseTerm / 100 * time.Duration(min(try, 10))))
	}
}

// wallClock goes on while the machine sleeps, which the monotonic clock may not.
func wallClock() time.Time { return time.Now().Round(0) }

// machineID is a random name for this machine, kept in its mirror of the run.
func (d *Dir) machineID() (string, error) {
	lock := flock.New(d.LocalPath(machineIDFile + "-lock"))
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer func() { _ = lock.Close() }()
	name, err := os.ReadFile(d.LocalPath(machineIDFile))
	if errors.Is(err, fs.ErrNotExist) {
		name = []byte(rand.Text())
		err = CommitFile(d.LocalPath(machineIDFile), Bytes(name))
	}
	return string(name), err
}

// touch uploads new content each time, so that the store gives the object a new date.
func (l *lease) touch() error {
	return l.store.Upload(l.key(l.name), strings.NewReader(rand.Text()))
}

// claim uploads this machine's object, deletes those that have expired, and reports whether no other is left.
func (l *lease) claim() (alone bool, err error) {
	if err := l.touch(); err != nil {
		return false, err
	}
	all, err := l.list(".", l.prefix)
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
		if err := l.store.Delete(l.key(other.Key)); err != nil {
			return false, err
		}
	}
	return true, nil
}

// keepAlive renews the lease in the background until release is called.
func (l *lease) keepAlive() (release func()) {
	l.mu.Lock()
	l.leases = append(l.leases, l)
	l.mu.Unlock()
	quit := make(chan struct{})
	var renewer sync.WaitGroup
	renewer.Go(func() {
		for {
			select {
			case <-time.After(renewEvery):
				l.renewIfOlder(0)
			case <-quit:
				return
			}
		}
	})
	return sync.OnceFunc(func() {
		close(quit)
		renewer.Wait()
		l.mu.Lock()
		l.leases = slices.DeleteFunc(l.leases, func(other *lease) bool { return other == l })
		l.mu.Unlock()
		if l.err() == nil {
			_ = l.store.Delete(l.key(l.name)) // if this fails, it expires
		}
	})
}

// renewIfOlder renews a lease of at least this age. If another machine has taken it meanwhile, every later use of the store fails.
func (l *lease) renewIfOlder(age time.Duration) {
	l.renewing.Lock()
	defer l.renewing.Unlock()
	started := wallClock()
	if l.err() != nil || started.Sub(l.renewed) < age {
		return
	}
	_, err := l.store.Version(l.key(l.name))
	kept := err == nil
	if kept {
		err = l.touch()
	}
	if err == nil && time.Since(l.renewed) > mayHaveExpired {
		kept, err = l.claim()
	}
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	if l.renewed = started; err != nil || !kept {
		l.fail(cmp.Or(err, fault.Incomplete(l.place+": another machine took over while this one could not reach the store", "Run the same command when that one has ended.")))
	}
}

// checkLeases comes before each write, and fails once a lease is lost.
func (r *remote) checkLeases() error {
	r.mu.Lock()
	leases := slices.Clone(r.leases)
	r.mu.Unlock()
	for _, l := range leases {
		l.renewIfOlder(renewBeforeWriting)
	}
	return r.err()
}
