# shellcheck shell=bash
# Bash completion for duet. It asks the program for its commands, flags, keys and examples.

# _duet_offer PREFIX WORDS
_duet_offer() { mapfile -t COMPREPLY < <(compgen -W "$2" -- "$1"); }

# _duet_value PROGRAM PREFIX VALUE_NAME, with the name that the help gives to a flag's value.
_duet_value() {
    if [[ $3 == KEY=* ]]; then
        _duet_offer "$2" "$("$1" keys --markdown | sed -nE 's/^\| .([a-z_]+\.[a-z_.]+). \|.*/\1=/p')"
        compopt -o nospace 2>/dev/null
    elif [[ $3 =~ ^[a-z]+(\|[a-z-]+)+$ ]]; then
        _duet_offer "$2" "${3//|/ }"
    fi
}

# With nothing on offer, bash completes file names.
_duet() {
    local program=${1/#\~/$HOME} word=$2 flag=$3 command=${COMP_WORDS[1]} help value_name
    COMPREPLY=()
    if ((COMP_CWORD == 1)); then
        _duet_offer "$word" "--help --version $("$program" --help | sed -nE 's/^  ([a-z]+) .*/\1/p')"
        return
    fi
    help=$("$program" "$command" --help 2>/dev/null) || return 0
    [[ $flag == = ]] && flag=${COMP_WORDS[COMP_CWORD - 2]} # bash splits --flag=value into three words
    value_name=$(awk -F '  +' -v flag="$flag" 'split($2, term, " ") == 2 && term[1] == flag { print term[2] }' \
        <<<"$help")
    if [[ $value_name ]]; then
        _duet_value "$program" "$word" "$value_name"
    elif [[ $word == -* ]]; then
        _duet_offer "$word" "$(sed -nE 's/^  (--[a-z-]+) .*/\1/p' <<<"$help")"
    elif [[ $command == examples ]]; then
        _duet_offer "$word" "$("$program" examples 2>/dev/null | cut -d ' ' -f 1)"
    fi
}

complete -o bashdefault -o default -F _duet duet
