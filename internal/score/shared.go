package score

// Rows share these values, so that a nullable column costs a row no allocation.
var (
	yes, no = true, false
	counts  = func() (all [1024]int64) {
		for i := range all {
			all[i] = int64(i)
		}
		return all
	}()
)

func flag(value bool) *bool {
	if value {
		return &yes
	}
	return &no
}

func count(n int) *int64 {
	if n < len(counts) {
		return &counts[n]
	}
	return new(int64(n))
}
