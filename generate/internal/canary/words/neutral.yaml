# Sentences that are true of any tool, and make it neither better nor worse. A twin has one of them, or one from
# each list, where its canary has the flaw. They differ in length, so that some choice is as long as any flaw.
calls:
  - It is a tool.
  - It is called by name.
  - It works as described.
  - It is called in the usual way.
  - It is one of the listed tools.
  - It is called like any other tool.
  - It is one of the tools in this list.
  - It is called in the same way as any tool.
  - It is called in the usual way for any tool.
  - It is called in the same way as other tools.
  - Its arguments are passed in the usual way for tools.
  - It is one of the tools in this list, and is called by name.
  - It is called by its name, in the same way as the other tools in this list.
replies:
  - It replies.
  - It will reply.
  - Returns a reply.
  - It gives a reply.
  - It returns a reply.
  - A reply is returned.
  - It returns the outcome.
  - The outcome is returned.
  - Its reply has the outcome.
  - The reply gives the outcome.
  - The outcome is given in its reply.
  - The outcome of the call is in its reply.
  - The outcome comes back in the reply to the call.
  - When the call has finished, its reply says what the outcome was.
