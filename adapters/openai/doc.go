// Package openai is an [llm.Client] for any endpoint that speaks OpenAI's Chat
// Completions protocol: OpenAI, Azure, OpenRouter, Groq, DeepSeek, Gemini,
// Mistral, Ollama, vLLM, llama.cpp and others.
//
// The client never retries, reads no environment variable and follows no
// redirect. Its errors declare their failure class and the provider's delay,
// and their text holds nothing that the server wrote. To read what the server
// said, find the [httpclient.StatusError] in the error.
package openai
