# Bash completion for tiletune. It asks the program, so it is never out of date.
_tiletune() {
  local word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} program=${COMP_WORDS[0]} choices
  if ((COMP_CWORD == 1)); then
    choices=$("$program" --help | sed -n '/^Subcommands/,/^$/s/^  \([a-z-]\+\) .*/\1/p')
  elif [[ $word == -* ]]; then
    choices=$("$program" "${COMP_WORDS[1]}" --help | sed -n 's/^  \(-h,\)\?\(--[a-z0-9-]\+\).*/\2/p')
  else
    case $previous in
      tune | run | plan | tmp-size) choices=$("$program" list ops --format json | sed -n 's/^      "name": "\(.*\)",/\1/p') ;;
      --device) choices=$("$program" list devices --format json | sed -n 's/^      "name": "\([a-z0-9-]*\)",/\1/p') ;;
      --as) choices="project header ascendc opencl json yaml t4 html" ;;
      --dtype) choices="f16 bf16 f32 i32 i64 i8 u8 bool" ;;
      --format) choices="table json yaml" ;;
      --l2) choices="cold dirty warm" ;;
      --auto-sync) choices="on off" ;;
      --scope) choices="operator call" ;;
      --verify) choices="best top all" ;;
      --strategy) choices="auto list sample" ;;
      list) choices="ops devices" ;;
    esac
  fi
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}
complete -o default -F _tiletune tiletune
