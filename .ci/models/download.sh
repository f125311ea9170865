# shellcheck shell=bash
# Downloads from huggingface.co, or from the mirror in HF_ENDPOINT.

# fetch URL FILE resumes a partial download, and starts afresh if the server will not.
fetch() {
	local status=0 options=(--fail --location --retry 3 --connect-timeout 30 --speed-limit 1 --speed-time 120 --output "$2.part")
	[ ! -e "$2" ] || return 0
	if [ -t 2 ]; then options+=(--progress-bar); else options+=(--silent --show-error); fi
	curl "${options[@]}" --continue-at - "$1" || status=$?
	if [ -s "$2.part" ] && { [ $status = 22 ] || [ $status = 33 ]; }; then
		status=0
		curl "${options[@]}" "$1" || status=$?
	fi
	[ $status = 0 ] && mv "$2.part" "$2"
}

# download REPOSITORY FOLDER FILE...
download() {
	local file files=${HF_ENDPOINT:-https://huggingface.co}/$1/resolve/main
	mkdir -p "$2"
	for file in "${@:3}"; do
		fetch "$files/$file" "$2/$file" || die "could not download $files/$file; run this again to resume"
	done
}
