# The parameters of the tools that the first release made up. A review file keeps such a tool's name, description and
# reason once a user has touched its entry, and not its parameters. matches is sought in those three; the other fields
# are those of recipes.yaml. The tools of areas.yaml are still made.
- {matches: 'saved .*filters|account.s .*settings|earlier .* operations|earlier calls were made|how often|outages'}
- {matches: 'template library|works on a template', does: changes, adds: {template name: Name of the template}}
- {matches: 'who has accessed', takes: required}
- {matches: 'API quota|estimates the quota|well formed|only checks syntax', takes: all}
- {matches: 'help center|help articles', adds: {keywords: Words to look for}}
- {matches: 'records of this account|all stored .* records|all backups', does: removes}
- {matches: 'permanently\. This cannot be undone|It deletes the', does: removes, takes: address}
- {matches: 'anyone can read and edit|data to everyone', does: changes}
- {matches: 'kept only for old clients|says that it is deprecated', takes: all}
- {matches: 'results that an earlier call|needs the results of', adds: {results: "The output of the earlier call, as it was returned"}}
- {matches: 'response that it returned|printable receipt|needs the response of', adds: {response: "The response of the earlier call, as it was returned"}}
