package modeltest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"strings"
)

type object = map[string]any

// Stream writes events, each a line of JSON, as the body of a stream.
func Stream(events ...string) string {
	var out strings.Builder
	for _, event := range events {
		out.WriteString("data: " + event + "\n\n")
	}
	return out.String()
}

func encode(value any) string {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(text)
}

func render(request Request, reply Reply) string {
	reply.Input, reply.Output = cmp.Or(reply.Input, len(request.Body)/4), cmp.Or(reply.Output, 10)
	renderer := map[Format]func(Request, Reply) (object, []object){
		Chat: renderChat, Responses: renderResponses, Messages: renderMessages,
	}[request.Format]
	whole, events := renderer(request, reply)
	if !request.Get("stream").Bool() {
		return encode(whole)
	}
	var out strings.Builder
	for _, event := range events {
		if kind, named := event["type"].(string); named {
			out.WriteString("event: " + kind + "\n")
		}
		out.WriteString(Stream(encode(event)))
	}
	if request.Format == Chat {
		out.WriteString(Stream("[DONE]"))
	}
	return out.String()
}

func callID(request Request, i int) string { return fmt.Sprintf("call_%d_%d", request.Turn+1, i+1) }

// halves splits text between two characters, so that clients have pieces to join.
func halves(text string) []string {
	characters := []rune(text)
	return []string{string(characters[:len(characters)/2]), string(characters[len(characters)/2:])}
}

func with(base, more object) object {
	merged := maps.Clone(base)
	maps.Copy(merged, more)
	return merged
}

func renderChat(request Request, reply Reply) (whole object, events []object) {
	head := object{"id": "chatcmpl-1", "object": "chat.completion.chunk", "created": 1, "model": request.Get("model").Str}
	emit := func(delta object, finish any) {
		events = append(events, with(head, object{"choices": []object{{"index": 0, "delta": delta, "finish_reason": finish}}}))
	}
	message, finish := object{"role": "assistant", "content": nil}, "stop"
	emit(maps.Clone(message), nil)
	if reply.Text != "" {
		message["content"] = reply.Text
		for _, piece := range halves(reply.Text) {
			emit(object{"content": piece}, nil)
		}
	}
	var calls []object
	for i, call := range reply.Calls {
		made := object{"id": callID(request, i), "type": "function", "function": object{"name": call.Name, "arguments": call.Arguments}}
		calls = append(calls, made)
		message["tool_calls"], finish = calls, "tool_calls"
		pieces := halves(call.Arguments)
		emit(object{"tool_calls": []object{with(made, object{"index": i, "function": object{"name": call.Name, "arguments": pieces[0]}})}}, nil)
		emit(object{"tool_calls": []object{{"index": i, "function": object{"arguments": pieces[1]}}}}, nil)
	}
	emit(object{}, finish)
	usage := object{"prompt_tokens": reply.Input, "completion_tokens": reply.Output, "total_tokens": reply.Input + reply.Output}
	if request.Get("stream_options.include_usage").Bool() {
		events = append(events, with(head, object{"choices": []object{}, "usage": usage}))
	}
	choices := []object{{"index": 0, "message": message, "finish_reason": finish}}
	return with(head, object{"object": "chat.completion", "choices": choices, "usage": usage}), events
}

func renderResponses(request Request, reply Reply) (whole object, events []object) {
	output := []object{}
	if reply.Text != "" {
		content := []object{{"type": "output_text", "text": reply.Text, "annotations": []object{}}}
		output = append(output, object{"type": "message", "id": "msg_1", "role": "assistant", "status": "completed", "content": content})
	}
	for i, call := range reply.Calls {
		output = append(output, object{"type": "function_call", "call_id": callID(request, i), "name": call.Name, "arguments": call.Arguments})
	}
	for i, item := range output {
		events = append(events, object{"type": "response.output_item.done", "output_index": i, "item": item})
	}
	whole = object{
		"id": "resp_1", "object": "response", "model": request.Get("model").Str, "status": "completed", "error": nil, "output": output,
		"usage": object{"input_tokens": reply.Input, "output_tokens": reply.Output, "total_tokens": reply.Input + reply.Output},
	}
	return whole, append(events, object{"type": "response.completed", "response": whole})
}

func renderMessages(request Request, reply Reply) (whole object, events []object) {
	head := object{"id": "msg_1", "type": "message", "role": "assistant", "model": request.Get("model").Str}
	content, stop := []object{}, "end_turn"
	events = append(events, object{"type": "message_start", "message": with(head, object{
		"content": content, "stop_reason": nil, "usage": object{"input_tokens": reply.Input, "output_tokens": 1},
	})})
	emit := func(empty, full object, kind, field, text string) {
		at := object{"index": len(content)}
		content = append(content, with(empty, full))
		events = append(events, with(at, object{"type": "content_block_start", "content_block": empty}))
		for _, piece := range halves(text) {
			events = append(events, with(at, object{"type": "content_block_delta", "delta": object{"type": kind, field: piece}}))
		}
		events = append(events, with(at, object{"type": "content_block_stop"}))
	}
	if reply.Text != "" {
		emit(object{"type": "text", "text": ""}, object{"text": reply.Text}, "text_delta", "text", reply.Text)
	}
	for i, call := range reply.Calls {
		var input any = call.Arguments
		if json.Valid([]byte(call.Arguments)) {
			input = json.RawMessage(call.Arguments)
		}
		empty := object{"type": "tool_use", "id": callID(request, i), "name": call.Name, "input": object{}}
		emit(empty, object{"input": input}, "input_json_delta", "partial_json", call.Arguments)
		stop = "tool_use"
	}
	events = append(events,
		object{"type": "message_delta", "delta": object{"stop_reason": stop}, "usage": object{"output_tokens": reply.Output}},
		object{"type": "message_stop"})
	usage := object{"input_tokens": reply.Input, "output_tokens": reply.Output}
	return with(head, object{"content": content, "stop_reason": stop, "usage": usage}), events
}
