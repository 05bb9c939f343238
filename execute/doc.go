// Package execute is the second stage: it puts each planned trial to its model and records what happens as events.
// It stores no scores. [Run] executes a plan, [Doctor] tests its endpoints, [Judge] has models grade the answers,
// and [Serve] records the trials that MCP clients bring.
//
// # One trial
//
// Run locks the run directory, reads what is finished, and starts workers for each model. The packages named
// here are under execute/internal.
//
//  1. A worker takes a trial from the model's queue, which keeps trials with the same tools on the same server,
//     whose prompt cache then holds them.
//  2. Package trial opens a neutral llm.Conversation with the tools, the system prompt and the case, and asks for a reply.
//  3. Package replies looks in the journal, in case an earlier attempt got this far, and then in the cache.
//  4. Failing both, package endpoint waits for the limiter, spends from the budget, and posts the request in the
//     model's wire protocol. It retries, on another replica if need be.
//  5. Package trial carries out the reply's calls in the sandbox, or through package live, and adds the results to
//     the conversation. It goes back to step 3 until the model answers or its turns run out.
//  6. The worker saves the events in the journal, which seals them into Parquet, and counts the ending in package progress.
//
// A trial that its server failed is recorded as unfinished, and the next Run tries it again.
//
// Steps 3 and 4 differ where no model is served: package agent starts the user's program and takes its MCP calls
// for replies, package baseline chooses by rule, and a replay reads the recording.
package execute
