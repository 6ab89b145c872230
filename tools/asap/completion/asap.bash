# Completion of asap for bash. `asap --complete` knows the commands and flags.

_asap() {
  local word words=() lines
  # Bash makes a word of each `=`. Without them, `--format=j` is `--format j`.
  for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    [ "$word" = = ] || words+=("$word")
  done
  word=$2
  # The value is NAME=FILE.
  if [ "${COMP_WORDS[COMP_CWORD]}" = = ] || [ "$3" = = ]; then
    [[ ${words[-1]} = -* ]] || unset 'words[-1]'
  fi
  mapfile -t lines < <("${1/#\~/$HOME}" --complete "${words[@]}" "$word" 2>/dev/null)
  [ "${lines[0]}" != files ] || compopt -o default
  lines=("${lines[@]:1}")
  COMPREPLY=("${lines[@]%%$'\t'*}")
}

complete -F _asap asap
