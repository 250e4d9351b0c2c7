"""What is known about words before any unit is stored, so that matching is the same with one unit as with a million."""

from cq_client.core.search.terms import stem


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def stems(text: str) -> frozenset[str]:
    return frozenset(map(stem, text.split()))


# As written, because `missing` reports a failure and `miss` does not.
COMPLAINTS = words("""
    abort aborted aborting already ambiguous bad blocked broken can't cannot conflict conflicting conflicts corrupt
    corrupted couldn't crashed deadlock declined denied detected didn't disallowed doesn't duplicate err error errors
    exceeded exceeds exception exhausted expected expired fail failed failing fails failure failures fatal fault
    forbidden illegal incompatible incorrect insufficient invalid isn't killed locked malformed mismatch mismatched
    missing must not overflow panic panicked refused refusing rejected requires segfault terminate terminated timed too
    unable unauthorized unavailable unbalanced unbound uncaught unclosed undeclared undefined unexpected unhandled
    unknown unmatched unmet unreachable unreadable unrecognized unresolved unsupported unterminated violates violation
    won't wrong
""")

# A line made of these alone only counts failures, or says that something before it failed.
VERDICTS = words("""
    a aborted aborting after all an and assertions at build builds cause caused code collected collection command
    compilation completed core deselected due dumped duration during elapsed elifecycle emitted end ended err error
    errors example examples exit exited exiting fail failed failing failure failures fatal file files filtered finished
    for found generated had has help ignored in info interrupted item items job lifecycle make measured non-zero npm
    occurred of oops out passed passing pending previous problem problems process ran result results returned run
    running s script skipped snapshots something status step stopping subprocess succeeded suite suites summary task
    tasks terminated test tests the there time to total warning warnings was went were with wrong xfailed
""")

# What build tools and test runners print after any failure, whatever its cause.
_AFTERMATH = """
    a complete log of, ld returned, could not compile `, to rerun pass, failed to push some, configuring incomplete,
    during handling of the, was the direct cause, compilation aborted, subprocess-exited-with-error, build failed,
    did not run successfully, not a problem with, did not complete successfully, re-run maven, more information about,
    [help 1] http, --- fail:, potentially fixable, errors and possible solutions, importerror while importing,
    error collecting, error at setup of, execution failed for task, exiting now, linker command failed,
    lifecycle script, compilation errors, could not read from remote repository, execution halted,
    final link failed, : in function, returned non-zero exit, : compilation failure, run with `rust_backtrace
"""
AFTERMATH = tuple(phrase.strip() for phrase in _AFTERMATH.split(","))

# Words that say nothing of which failure it is: grammar, and the labels that tools put on any message.
FILLER = stems("""
    a about after also am an and any are as at be because been before being but by can caused char col could did do does
    doing done each err errno error exception fatal fix for from get gets getting had has have here hint how i if im in
    info into is it its ive just line ln me might my need note npm of on or our panic please s should so some than that
    the their them then there these they this those to try trying uncaught unhandled up us using very want warn warning
    was we were what when where which while who why will with would you your
""")

# A message made of these alone only says that something was not there, or not as expected. Which thing is its meaning.
GENERIC = stems("""
    access actual arg argument array assert assertion assign assignable attribute available bad bin binary bound call
    callable cannot class code column command compile constant context convert couldnt create current declaration
    declare define definition denied dependency did didnt dir directive directory distribution doesnt element end entry
    eof equal executable execute exist exit expect fail failure field file find first fixture folder found function give
    given goal got header identifier import include index input install instance invalid isnt item java key keyword lang
    library load locate location main match mean member method mismatched missing module must name named namespace near
    no none not object one open operand operation option output package parameter parse path perhaps permission
    positional project property provide read receive recognize reference relation require requirement resolve resource
    return run runtime satisfy scope script set stop stream string such supported symbol syntax system table take target
    terminate test thread throw thrown token trait type unable undeclared undefined unexpected uninitialized unknown
    unrecognized unresolved unsupported use valid value variable version wrong
""")

# The rest of the language of messages. A word that is in none of these lists may be somebody's name for something.
TECHNICAL = stems("""
    absolute abstract accept acquire active add address alias align all allocate allow already alter annotation
    application apply archive async attach attempt auth authentication authority await base begin behind between big
    bind block body borrow branch break buffer build busy cache capacity cast certificate chain change channel character
    check checkout checksum child circular clone close closure collect commit compare complete compute concurrent
    condition config connect const constraint construct constructor contain container control copy count credential
    cycle daemon data database date deadline decode decrypt default delete depth dereference deserialize destroy detach
    detect determine dict different disable disk divide division double down download drop dynamic early empty enable
    encode encrypt engine enough enum environment escape establish evaluate event export extend extension external
    extract false fast fetch few final finish flag force foreign format forward frame free frozen full generate generic
    global group handle handshake hash head heap high hook host image immutable implement implicit infer infinite
    inherit init initialize inner insert inside instantiate interface internal invoke issuer iterate join kind label
    language large late leak left length less level lifetime limit link list listen literal local lock long loop low
    manifest many map maximum memory merge minimum mode modify more mount move multiple mutable negative nested network
    new newer next nil non null number offset old older only operator order out outside over override owner pair parent
    password pattern peer pipe platform plugin pointer pool port primary private process protect protocol proxy public
    pull push query quota range reach rebase recursion ref register release remote remove rename render replace reply
    repository request reset response restore right role root route row safe same schema second select self send
    sequence serialize server session shared short sign signal signature size slice small socket source space specify
    stack start state statement static store stream struct submit subtract support switch sync tag template temporary
    time timeout top transaction tree true trust tuple twice under union unique unpack unsafe update upgrade upload
    upstream url user validate verify view void volume wait without work write zero
""")

# Types that stand for a value that is not there, or not yet. That one of them turned up is the failure.
ABSENT = stems("coroutine never nil nonetype null promise undefined unknown void")

KNOWN = FILLER | GENERIC | TECHNICAL | frozenset(stem(word.replace("'", "")) for word in COMPLAINTS)
