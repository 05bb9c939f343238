-- Which imported traces failed, and what did they call?
-- Read one with `show`, and turn it into a case with [`draft`](draft.md).
SELECT t.run, t.trial_id, t.model, t.case_id, t.reward, t.source, t.source_line,
  count(c.step) AS n_calls, string_agg(c.tool, ' > ' ORDER BY c.step) AS tools
FROM trials t LEFT JOIN calls c USING (run, trial_id)
WHERE t.status = 'ok' AND t.origin = 'import' AND NOT t.success
GROUP BY ALL
ORDER BY t.run, t.source, t.source_line, t.trial_id;
