# shellcheck shell=bash disable=SC2154 # `clsweep manual --format bash` prints the table first
# In _clsweep_words, "COMMAND" gives its operands. "COMMAND --OPTION" gives its choices as a|b, or ? for any
# other value, or nothing for a switch. Where nothing is offered, bash completes file names.
_clsweep() {
    local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} command=${COMP_WORDS[1]} key words
    # Bash splits --option=value at the sign.
    [[ $before == = ]] && before=${COMP_WORDS[COMP_CWORD - 2]}
    [[ $word == = ]] && word=
    key="$command $before"
    if ((COMP_CWORD == 1)); then
        words="--help --version"
        for key in "${!_clsweep_words[@]}"; do
            [[ $key == *' '* ]] || words+=" $key"
        done
    elif [[ ${_clsweep_words[$key]:-} ]]; then
        words=${_clsweep_words[$key]//[|?]/ }
    elif [[ $word == -* ]]; then
        for key in "${!_clsweep_words[@]}"; do
            [[ $key == "$command "* ]] && words+=" ${key#* }"
        done
    elif [[ $command && ${_clsweep_words[$command]:-} ]]; then
        mapfile -t COMPREPLY < <(compgen -W "${_clsweep_words[$command]}" -f -- "$word")
        compopt -o filenames 2>/dev/null
        return 0
    fi
    mapfile -t COMPREPLY < <(compgen -W "${words:-}" -- "$word")
}
complete -o default -F _clsweep clsweep
