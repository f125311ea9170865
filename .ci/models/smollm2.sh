# shellcheck shell=bash
# with-model's recipe for SmolLM2-360M-Instruct, which Ollama imports by itself.

store=$cache/models
new_engine=1 # only that one tokenizes the imported model correctly

install_model() {
	local folder=$cache/download
	say "Downloading $model (720 MB) into $folder"
	download HuggingFaceTB/SmolLM2-360M-Instruct "$folder" \
		config.json generation_config.json special_tokens_map.json tokenizer.json tokenizer_config.json model.safetensors
	echo 'FROM .' >"$folder/Modelfile"
	if ! import --quantize q8_0 --file "$folder/Modelfile"; then
		say "This Ollama could not import the weights; pulling $model instead"
		client pull "$model" >&2 || die "could not import or pull $model; see $cache/ollama.log"
	fi
	rm -rf "$folder"
}
