// Package sqlengine runs SQL in an in-memory DuckDB and streams the rows as Arrow.
// It uses the driver's C mapping, because database/sql holds a whole result in
// memory and has no Go value for some of DuckDB's types.
package sqlengine

import (
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"toolcanary/internal/util/fault"

	"github.com/duckdb/duckdb-go/v2/mapping"
)

// Error is a complaint about the SQL or the files it reads.
type Error string

func (e Error) Error() string { return string(e) }

// Literal quotes text as a SQL string.
func Literal(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

// DB is a database with its one connection.
type DB struct {
	database mapping.Database
	conn     mapping.Connection
	scratch  string // DuckDB would otherwise spill into the working directory, which may be a run
	ctx      context.Context
	closing  chan struct{}
}

// Open starts a database that never installs or autoloads an extension. Its statements stop when ctx ends.
func Open(ctx context.Context) (*DB, error) {
	scratch, err := os.MkdirTemp("", "toolcanary-query-")
	if err != nil {
		return nil, fault.Input(os.TempDir(), "DuckDB needs a temporary folder, and none can be made here: "+err.Error(), "Set TMPDIR to a folder that you can write to.")
	}
	db := &DB{scratch: scratch, ctx: ctx, closing: make(chan struct{})}
	if err := db.connect(); err != nil {
		db.release()
		return nil, err
	}
	go db.interruptWhenDone()
	return db, nil
}

func (db *DB) connect() error {
	var config mapping.Config
	ok := mapping.CreateConfig(&config) != mapping.StateError
	defer mapping.DestroyConfig(&config)
	for name, value := range map[string]string{
		"autoinstall_known_extensions": "false",
		"autoload_known_extensions":    "false",
		"temp_directory":               db.scratch,
	} {
		ok = ok && mapping.SetConfig(config, name, value) != mapping.StateError
	}
	message := "it refused its settings or a connection"
	if !ok || mapping.OpenExt(":memory:", &db.database, config, &message) == mapping.StateError ||
		mapping.Connect(db.database, &db.conn) == mapping.StateError {
		return fmt.Errorf("starting DuckDB: %s", message)
	}
	return nil
}

// interruptWhenDone keeps interrupting, since DuckDB forgets an interrupt that comes between statements.
func (db *DB) interruptWhenDone() {
	select {
	case <-db.closing:
		return
	case <-db.ctx.Done():
	}
	for {
		mapping.Interrupt(db.conn)
		select {
		case <-db.closing:
			return
		case <-time.After(50 * time.Millisecond):
		}
	}
}

// Scratch is a folder that is deleted when the database is closed.
func (db *DB) Scratch() string { return db.scratch }

// Close ends the database and deletes its temporary files.
func (db *DB) Close() {
	db.closing <- struct{}{} // a send, so that no interrupt is under way afterwards
	db.release()
}

func (db *DB) release() {
	mapping.Disconnect(&db.conn)
	mapping.Close(&db.database)
	_ = os.RemoveAll(db.scratch)
}

// Exec runs a statement and drops its rows.
func (db *DB) Exec(statement string) error { return db.prepare(statement, execute) }

func execute(prepared mapping.PreparedStatement) error {
	var result mapping.Result
	defer mapping.DestroyResult(&result)
	if mapping.ExecutePrepared(prepared, &result) == mapping.StateError {
		return Error(mapping.ResultError(&result))
	}
	return nil
}

// prepare calls use with the statement, bound. DuckDB turns some, such as PIVOT,
// into several: then all but the last are run first.
func (db *DB) prepare(statement string, use func(mapping.PreparedStatement) error) error {
	var parts mapping.ExtractedStatements
	n := mapping.ExtractStatements(db.conn, statement, &parts)
	defer mapping.DestroyExtracted(&parts)
	if n == 0 {
		return Error(mapping.ExtractStatementsError(parts))
	}
	for i := range n - 1 {
		if err := db.preparePart(parts, i, execute); err != nil {
			return err
		}
	}
	return db.preparePart(parts, n-1, use)
}

func (db *DB) preparePart(parts mapping.ExtractedStatements, i mapping.IdxT, use func(mapping.PreparedStatement) error) error {
	if err := db.ctx.Err(); err != nil {
		return err
	}
	var prepared mapping.PreparedStatement
	defer mapping.DestroyPrepare(&prepared)
	if mapping.PrepareExtractedStatement(db.conn, parts, i, &prepared) == mapping.StateError {
		return Error(mapping.PrepareError(prepared))
	}
	if mapping.PreparedStatementType(prepared) == mapping.StatementTypeLoad {
		return Error("toolcanary installs and loads no DuckDB extension; the duckdb CLI can, on the run's views.sql")
	}
	return use(prepared)
}
