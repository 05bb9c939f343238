package rundir

import "testing"

func TestACursorGivesEachRowOnceAndThenWhatStoppedIt(t *testing.T) {
	type row struct {
		N int64 `parquet:"n"`
	}
	rows := make([]row, 20_000) // more than it reads ahead, so that its copies are used again
	for i := range rows {
		rows[i].N = int64(i)
	}
	dir, err := Create(t.TempDir())
	if err != nil || WriteRows(dir, "t.parquet", rows) != nil || dir.CommitBytes("bad.parquet", []byte("PAR1")) != nil {
		t.Fatal("cannot write the files", err)
	}
	c, next := NewCursor[row](dir, "t.parquet"), int64(0)
	defer c.Close()
	for size := int64(0); c.More(); size += 37 {
		taken := c.Take(size)
		if int64(len(taken)) != min(size, int64(len(rows))-next) {
			t.Fatalf("asked for %d rows from %d, and got %d", size, next, len(taken))
		}
		for _, r := range taken {
			if next++; r.N != next-1 {
				t.Fatalf("row %d is %d", next-1, r.N)
			}
		}
	}
	if next != int64(len(rows)) || c.Err() != nil {
		t.Errorf("got %d rows, and %v", next, c.Err())
	}

	NewCursor[row](dir, "t.parquet").Close() // must not wait for a reader
	bad := NewCursor[row](dir, "bad.parquet")
	defer bad.Close()
	if bad.More() || bad.Err() == nil {
		t.Error("a damaged file passed for an empty one")
	}
}
