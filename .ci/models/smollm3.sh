# shellcheck shell=bash
# with-model's recipe for SmolLM3-3B, which we convert and quantize for Ollama.

store=$cache/models-smollm3
new_engine=0 # llama.cpp's runner is the one that knows this architecture
llama_version=9222

# build_gguf FOLDER leaves model.gguf there, unless an earlier try got that far.
build_gguf() {
	local llama=$cache/llama.cpp-$llama_version
	[ ! -e "$1/model.gguf" ] || return 0
	once "$llama" from_conda "$llama" "llama.cpp=$llama_version=cpu*" ||
		die "could not install llama.cpp, which needs micromamba, mamba or conda"
	python_with "$root/.ci/models/requirements.txt"

	say "Downloading $model (6.2 GB) into $1; building it needs 15 GB there"
	download HuggingFaceTB/SmolLM3-3B "$1/weights" config.json tokenizer.json model-0000{1,2}-of-00002.safetensors
	say "Converting $model"
	"$venv/bin/python" "$root/.ci/models/smollm3_to_gguf.py" "$1/weights" "$1/bf16.gguf" || die "could not convert $1/weights"
	say "Quantizing $model"
	"$llama/bin/llama-quantize" "$1/bf16.gguf" "$1/model.gguf.part" Q4_0 >"$1/quantize.log" 2>&1 ||
		die "could not quantize $model; see $1/quantize.log"
	mv "$1/model.gguf.part" "$1/model.gguf"
	rm -rf "$1/weights" "$1/bf16.gguf"
}

install_model() {
	local folder=$cache/download-smollm3
	build_gguf "$folder"
	cp "$root/.ci/models/smollm3.Modelfile" "$folder/Modelfile"
	import --file "$folder/Modelfile" || die "could not import $model; see $cache/ollama.log"
	rm -rf "$folder"
}
