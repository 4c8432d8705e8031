"""The words that programs print around their boards, by what they mean. Each is a regex."""


def _any_of(words: str) -> str:
    words = words.replace(r"\w*", r"\w{0,30}")  # or a long run of digits takes quadratic time
    return rf"(?<![a-z])(?:{'|'.join(words.split())})(?![a-z])"


_NOUN = "(?:solution|soln|sol|way|arrangement|placement|configuration|layout|board|model)"
_ABROAD = "soluciones soluções solucoes soluzioni lösungen loesungen rozwi[aą]za[nń] решений"
SOLUTION = _any_of(
    rf"{_NOUN}(?:\(s\)|s?) answers? results? possibilities {_ABROAD} solu[cçz][iaã]\w+ "
    r"l[oö]e?sung rozwi[aą]zani\w решени\w"
)
QUEENS = _any_of("queens? reinas rainhas reines dames damen regine")
ASKS = _any_of(
    r"enter input type give specify choose how\smany\squeens ingrese introduzca digite entrez"
)
TOTAL = _any_of(
    rf"{_NOUN}(?:\(s\)|s) answers? results? possibilities total count cnt found got output ans "
    rf"computed of\ssolution {_ABROAD} totale"
)
ORDINAL = _any_of("solution board sol no arrangement configuration")
CLASSES = _any_of("unique fundamental classes inequivalent")
EXPECTED = _any_of(
    r"expect\w* should reference published oeis want(?:ed)? target "
    r"esperad\w+ erwartet\w* attendu\w*"
)
HOPED_FOR = (
    EXPECTED
    + "|"
    + _any_of(
        r"known correct must goal theor\w* says according (?:look|search)ing\sfor missing remaining"
    )
)
BOUND = _any_of(r"not(?:\s(?:find|all|equal|to))* than over about maybe up\sto out\sof at\smost")
UNIT = _any_of(r"[mnuμ]?s m?secs? \w*seconds? millis mins? minutes? hours? [kmg]i?b bytes ticks")
# What a search looked at or threw away, as opposed to what it found.
EXAMINED = _any_of(
    "tested examined explored evaluated considered checked tried attempted visited searched "
    "rejected pruned discarded skipped candidates? partial incomplete invalid illegal failed "
    r"(?<!out\s)(?<!ing\s)(?<!no\s)duplicates? showing next "
    "(?:first|last)(?!.(?:count|total|result|method))"
)
MEASURE = _any_of(
    r"\w*times? elapsed took duration [a-z]*seconds? ms nodes? calls? steps? moves iterations? "
    "loops attempts? tries checks conflicts? branches fails failures memory seed "
    "generations? threads? workers? process(?:es|ors)? cores propagations restarts? depth fitness "
    r"population comparisons operations swaps errors backtrack(?!\s?[:=])s? variables "
    r"cost pid id (?<![a-z]\s)version clauses constraints (?<!col\s)(?<!column\s)index "
    r"(?:exit|status|error|return|with)\s?(?:code|value) "
    r"(?<!valid\s)(?<!goal\s)(?<!using\s)(?<!by\s)(?<!with\s)(?<!via\s)"
    r"(?:permutations|combinations|states)(?!\sfound)"
)
# These leave a measure what it is: "time taken", "node count".
FILLER = _any_of(r"\w+ed taken made spent run done found count total size usage value score no")
LINK = _any_of("by for to in of with on at per using via and is was")
STEP = _any_of(
    r"initial start(?:ing)? random current step iteration generation trying placing state "
    r"removing backtracking\sfrom invalid not\svalid partial conflicts?(?!\W*0) mutat\w+ crossover "
    r"parents? child\w* offspring population individual candidate neighbou?r\w* trace attempt "
    r"^\W*(?:input|given|original|before)(?:\sboard)?\W*$"
)
FINAL = _any_of("final found solved result answer")
NULL = _any_of("none nothing null nil false no")
NO_SOLUTION = _any_of(
    rf"(?:no|zero|\w*n[o']t\s(?:find\s|have\s)?(?:any|an?))\s(?:[a-z]+\s){{0,2}}{SOLUTION} "
    rf"{SOLUTION}.{{0,30}}n[o']?t\s(?:be\s)?(?:exists?|found|possible) "
    rf"(?:{SOLUTION}|\w*able)\s?[:=]\s?{NULL} not\s(?:possible|solvable) "
    r"(?:can\s?not|can't|unable\sto)\s(?:be\s)?(?:place|solve)d? "
    rf"(?:keine|aucune|pas\sde|sin|no\shay|nessuna|sem|brak|нет)\s{SOLUTION} "
    r"unsat unsatisfiable impossible infeasible unsolvable ^\W*no\W*$"
)
# With these, "no solution" or a failure is about a part of the search.
DEAD_END = _any_of(
    r"rows? col\w* branch\w* posit\w* place\w* attempts? moves? nodes? backtr\w* queen"
)
ELSEWHERE = _any_of("more other further row col column branch here invalid")
# "No solution" is a claim about the board only if it has no other words, such as "within".
PLAIN = _any_of(
    "no not zero none null nil false there is are was were isn aren doesn don does do can cannot "
    "could couldn be been has have it exists? found find any an the this that these given sorry "
    "for of in on to with and so queens? problem puzzle chess chessboard size value input number "
    r"place\w* solve\w* unable \w*possible \w*solvable \w*satisfiable unsat \w*feasible valid safe "
    "available non attacking such status total count case enter backtracking using time taken "
    "oops unfortunately all we you by at as dimensions? grid order game welcome solving program "
    "keine aucune pas de sin hay nessuna sem brak нет para existe"
)
GAVE_UP = _any_of(
    r"time[-\s]?outs? timed[-\s_]?out out\sof\stime time\sis\sup limit g[ai]v(?:es?|ing)\sup stuck "
    r"unknown indet\w* \w*interrupt\w* abort\w* cancel+ed killed terminated stopped exceeded "
    r"so\sfar at\sleast approx\w* estimated? deadline budget local\s(?:min|opt)\w* alarm\sclock "
    r"tle expired ran\sout cut\soff truncated unfinished (?:lower|upper)\sbound still\srunning "
    r"not\s(?:finished|completed?) (?:completed?|finished|exhaustive)\W+(?:false|no) \^c "
    r"(?:partial|incomplete)(?!\s(?!count|total|result|search)[a-z]) progress:\s[0-9]+\ssol\w* "
    r"abgebrochen agotado halted too\smany try\sagain (?:not?|n.t)\sconverge\w* "
    r"max(?:imum)?\s(?:number\sof\s)?(?:steps|iterations|attempts|tries|generations)"
)
ERROR = _any_of(
    r"\w*error \w*exception traceback fatal panic\w* fault crash\w* overflow usage: core\sdumped "
    r"smashing bad_alloc terminate denied todo not\simplemented undefined errors: oom "
    r"fehler erreur erro errore out\sof\smemory exit\s(?:code|status)\W+[1-9][0-9]*"
)
FAILED = _any_of(
    r"fail(?:ed|ure)? wrong incorrect invalid [0-9]\sreached (?<!space\s)exhausted not\ssolved "
    r"(?<!ing\s)duplicates?(?!\s\w+ed) [✗✘❌] file\snot\sfound "
    r"(?:cannot|\w*n.t|unable\sto)\s(?:open|read)"
)
