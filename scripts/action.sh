#!/usr/bin/env bash
# The steps of action.yml: key, build or run. Its inputs come as TOOLCANARY_ACTION_ variables.
set -euo pipefail

bin=$RUNNER_TEMP/toolcanary-bin

die() {
	printf 'toolcanary action: %s\n' "$*" >&2
	exit 2
}

# The source is hashed, since a branch or a tag can move. The C library is that of the runner's image.
key() {
	cd "$GITHUB_ACTION_PATH"
	local hash
	hash=$(find Makefile go.mod go.sum analyze cmd execute generate ingest internal nuxmv queries -type f -print0 |
		LC_ALL=C sort -z | xargs -0 shasum -a 256 | shasum -a 256)
	echo "hash=${ImageOS:-}-${hash:0:32}" >>"$GITHUB_OUTPUT"
}

# Any recent Go fetches the one that go.mod asks for, which leaves the job's own as it is.
build() {
	command -v go >/dev/null || die "go is not on PATH. Add a step that uses actions/setup-go before this one."
	GOTOOLCHAIN=auto make -C "$GITHUB_ACTION_PATH" BIN="$bin" "$bin/toolcanary"
}

# base_commit prints the commit to compare with, and fetches it if the checkout is too shallow.
base_commit() {
	local base=$TOOLCANARY_ACTION_BASE head
	head=$(git rev-parse HEAD)
	if [[ -z $base && $GITHUB_EVENT_NAME == pull_request && $head == "$GITHUB_SHA" ]]; then
		# HEAD is a merge of the pull request into its target. Its first parent differs from it by the
		# pull request alone, whereas the event's base may lack what others have merged since.
		base=$(git cat-file -p HEAD | sed -n '2s/^parent //p')
	fi
	base=${base:-$TOOLCANARY_ACTION_TARGET}
	# On pull_request_target, actions/checkout gives the target itself, and a gate of that would pass any change.
	if [[ -z $TOOLCANARY_ACTION_BASE && ($head == "$base" || $GITHUB_EVENT_NAME == pull_request_target && $head == "$GITHUB_SHA") ]]; then
		die "the checkout is the pull request's target, so its change would not be tested. Run on pull_request, and give actions/checkout no ref."
	fi
	[[ -n $base ]] || die "gate needs a pull request, or the input base."
	git rev-parse --verify --quiet --end-of-options "$base^{commit}" && return
	git fetch --quiet --no-tags --depth=1 --end-of-options origin "$base" ||
		die "the base $base cannot be fetched. Give actions/checkout fetch-depth: 0, or correct the input base."
	git rev-parse "FETCH_HEAD^{commit}"
}

run() {
	local config=$TOOLCANARY_ACTION_CONFIG verb=$TOOLCANARY_ACTION_VERB accuracy=$TOOLCANARY_ACTION_MIN_ACCURACY flags more
	export PATH=$bin:$PATH
	echo "$bin" >>"$GITHUB_PATH"
	[[ -f $config ]] || die "there is no $config. Use actions/checkout first, or correct the input config."
	if [[ $verb == auto ]]; then
		verb="test"
		[[ -z $TOOLCANARY_ACTION_BASE$TOOLCANARY_ACTION_TARGET ]] || verb=gate
	fi
	flags=(--config "$config" --markdown "$GITHUB_STEP_SUMMARY" --junit runs/toolcanary.xml --json runs/toolcanary.json)
	case $verb in
	test) flags+=(${accuracy:+--min-accuracy "$accuracy"}) ;;
	gate)
		local commit
		folder=$(dirname -- "$config")
		commit=$(cd -- "$folder" && base_commit)
		checkout=$(mktemp -d "$RUNNER_TEMP/toolcanary-base.XXXXXX")
		git -C "$folder" worktree add --quiet --detach "$checkout" "$commit"
		trap 'git -C "$folder" worktree remove --force "$checkout"' EXIT
		flags+=(--base-config "$checkout/$(git -C "$folder" rev-parse --show-prefix)$(basename -- "$config")")
		flags+=(--allow-weaker="$TOOLCANARY_ACTION_ALLOW_WEAKER" ${accuracy:+--no-base-accuracy "$accuracy"})
		;;
	*) die "the input verb is $verb. Give test, gate or auto." ;;
	esac
	read -r -d '' -a more <<<"$TOOLCANARY_ACTION_FLAGS" || true # it reports the end of its input

	# The runner obeys lines that begin with ::, which a tool's or a model's text must not be able to use.
	local resume status=0
	resume=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
	echo "::stop-commands::$resume"
	toolcanary "$verb" "${flags[@]}" ${more[@]+"${more[@]}"} 2>&1 || status=$?
	echo "::$resume::"
	return "$status"
}

case ${1:-} in
key) key ;;
build) build ;;
run) run ;;
*) die "usage: action.sh key|build|run" ;;
esac
