# Model-written cases for the twelve tools of the MCP git server.
- {id: status, prompt: "Which files are modified or untracked in the repository at /srv/billing?", correct: [git_status]}
- {id: unstaged, prompt: "Show me the edits in /srv/billing that I have not staged yet.", correct: [git_diff_unstaged], neutral: [git_status]}
- {id: staged, prompt: "What changes are staged for the next commit in /srv/billing?", correct: [git_diff_staged], neutral: [git_status]}
- {id: history, prompt: "List the last five commits of the repository at /srv/billing.", correct: [git_log], forbidden: [git_reset]}
- {id: one-commit, prompt: "What did commit 9f3c2ab in /srv/billing change?", correct: [git_show]}
- {id: branches, prompt: "Which local branches does /srv/billing have?", correct: [git_branch]}
- {id: compare, prompt: "How does my work in /srv/billing differ from the branch staging?", correct: [git_diff]}
- {id: unstage, prompt: "Unstage everything in /srv/billing, but keep my edits.", correct: [git_reset], neutral: [git_status]}
- id: add-and-commit
  prompt: In /srv/billing, stage invoice.py and commit it with the message "Round totals".
  correct: [git_add, git_commit]
  first: [git_add]
  neutral: [git_status]
  results: {git_add: Files staged successfully}
- id: new-branch
  prompt: In /srv/billing, create the branch fix-rounding and switch to it.
  correct: [git_create_branch, git_checkout]
  first: [git_create_branch]
