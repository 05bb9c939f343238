CREATE SCHEMA IF NOT EXISTS aggregate;

-- The CSR that gates and sweeps test. A trial with no canary cannot show a change, so it must not pass for a test.
CREATE OR REPLACE VIEW aggregate.offered_csr AS
FROM metric.csr
WHERE n_canaries > 0;
