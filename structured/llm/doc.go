// Package llm makes a typed function of a prompt, an input type and an output
// type. [Function.On] binds it to a [Client] and gives an ordinary operation,
// to which everything in package builder applies.
//
// # Prompts
//
// A prompt is a text/template over the input, with four more functions:
//
//	{{outputFormat}}   describes the output type, and how to decline
//	{{role "system"}}  starts a message: system, developer, user or assistant
//	{{image .Photo}}   adds an image, from a [Media] or a []byte
//	{{file .Contract}} adds a document such as a PDF, likewise
//
// Text before the first role is a user message. If outputFormat is not printed,
// it is added to the last user message. An input's text stays text: it cannot
// start a message or add media. The output format is made from the type's json,
// desc, alias and enum tags, which package shape describes.
//
// # Recovery
//
// A retry after a fault in how the reply was written shows the model that reply
// and the fault. After a missing field or a failed assertion it asks afresh,
// unless [WithFactFeedback] is given. A reply that the token limit cut is not
// retried. A model that declines gives a [*RefusalError]. [WithFixup] adds a
// step that rewrites unreadable replies.
//
// # Streaming
//
// [Stream] runs any executor and yields partial values, then its result.
package llm
