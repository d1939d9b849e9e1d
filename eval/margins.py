"""Every number that shapes the search's tree. A game chooses its own set.

Scores are in the game's evaluation units and depths in plies. A technique whose depth is 0 is off,
so the defaults prune nothing: the search then returns the minimax value.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Margins:
    aspiration_window: int = 0
    """Half the width of an iteration's first window; 0 searches with a full one."""
    deeper_entries: int = 1
    """Whether a stored result from a deeper search may stand in for a shallower one."""
    stale_plies: int = 0
    """Stored scores are not trusted once this many plies count towards a draw, nor mates that lie
    beyond then; 0 trusts all."""
    fading_plies: int = 0
    """A modest evaluation would reach 0 after this many such plies; 0 leaves it alone."""
    foresees_repetition: int = 0
    """Whether a mover who could repeat a position of the line counts on the draw a ply early."""
    certain_win: int = 0
    """Evaluations this large are neither faded nor corrected, since either would drown the small
    steps by which a won ending is won; 0 exempts none."""

    hunting_score: int = 0
    """From this lead, either way, most nodes hunt for mates, and below it a few; with 0 none do."""

    # Quiescence
    quiescence_plies: int = 64
    """How far past the horizon noisy moves and threats are followed."""
    forcing_plies: int = 0
    """How far past the horizon `forcing_moves` are tried too."""
    delta_margin: int = 0
    """Skip a noisy move whose gain plus this cannot reach alpha; 0 skips none."""
    quiescence_exchange: int = 0
    """Skip a move that loses more than this in the exchange."""
    evasions_tried: int = 0
    """Once one escape from a threat is found, stop at this many more quiet ones; 0 tries all."""
    firmness: int = 0
    """In 1024ths: how far a fail high is drawn back to beta, since it seldom holds in full."""

    # Whole nodes
    reverse_futility_depth: int = 0
    reverse_futility_margin: int = 80
    """Per ply: a node this far above beta is taken to hold."""
    reverse_futility_curve: int = 0
    """Per ply squared, added to that: more plies leave room for a sacrifice to pay."""
    reverse_futility_doubt: int = 0
    """In 1024ths: how much of the correction's size is added too."""
    razoring_depth: int = 0
    razoring_margin: int = 250
    """Per ply: a node this far below alpha gets only a quiescence search."""
    null_move_depth: int = 0
    """The least depth at which the null move is tried."""
    null_move_lead: int = 0
    """The evaluation must pass beta by this much, less a twelfth of it for each ply."""
    null_move_reduction: int = 4
    null_move_depth_divisor: int = 3
    null_move_score_divisor: int = 200
    """One more ply of reduction for each such lead over beta."""
    null_verification_depth: int = 0
    """The least depth at which a null move's cut-off is checked by a reduced search."""
    probcut_depth: int = 0
    """The least depth at which ProbCut is tried."""
    probcut_margin: int = 200
    stored_probcut_margin: int = 0
    """A stored score this far above beta settles a node from ProbCut's depth; 0 never does."""
    trial_depth: int = 0
    """Multi-ProbCut: the least depth at which a much shallower search may settle a node."""
    trial_share: int = 300
    """In 1024ths: how much of the depth that search has."""
    trial_margin: int = 50
    """It must pass beta, or fall short of it, by this much."""
    trial_margin_growth: int = 64
    """Sixteenths of a unit more, for each ply that it leaves out."""
    unhashed_depth: int = 0
    """The least depth at which a node with no hash move loses a ply."""

    # Single moves
    late_move_depth: int = 0
    late_move_base: int = 3
    """Quiet moves after this many plus depth squared are skipped; half that if not improving."""
    futility_depth: int = 0
    futility_base: int = 100
    futility_margin: int = 100
    """Per ply: quiet moves are skipped when the node is this far below alpha."""
    history_depth: int = 0
    history_margin: int = 2500
    """Per ply: a quiet move with a history this far below zero is skipped."""
    exchange_depth: int = 0
    quiet_exchange_margin: int = 25
    """Per ply squared: what a quiet move may lose in the exchange."""
    noisy_exchange_margin: int = 95
    """Per ply: what a noisy move may lose in the exchange."""
    forcing_exchange_margin: int = 0
    """Per ply: a late or futile move is still searched if it is one of `forcing_moves` and loses no
    more than this; 0 spares none."""

    # Extensions
    threat_extension: int = 0
    """Extend moves that leave the opponent `threatened`, at depths up to this."""
    forced_extension: int = 0
    """Whether the only answer to a threat costs no depth, so that idle threats hide nothing."""
    singular_depth: int = 0
    """The least depth at which a hash move that alone holds the score is extended."""
    singular_margin: int = 16
    """Sixteenths of a unit per ply by which every other move must fall short."""
    double_extension_margin: int = 15
    triple_extension_margin: int = 80
    extension_doubt: int = 0
    """In 1024ths: how much of the correction's size comes off those two margins."""
    singular_deepening_depth: int = 0
    """Below this depth, a double extension gives the other moves a ply too."""

    # Late move reductions, in 1024ths of a ply
    reduction_depth: int = 0
    """The least depth at which late moves are reduced."""
    reduction_base: int = 800
    reduction_scale: int = 430
    """Times ln(depth) ln(move number)."""
    noisy_reduction: int = -1024
    cut_node_reduction: int = 1024
    not_improving_reduction: int = 700
    principal_reduction: int = -1024
    """At a node that is, or once was, on the principal variation."""
    threat_reduction: int = -1024
    noisy_hash_move_reduction: int = 900
    cutoffs_reduction: int = 0
    """When the replies to earlier moves have often failed high."""
    open_window_reduction: int = 0
    """At a node on the principal variation now."""
    stored_low_reduction: int = 0
    """At a node once on the principal variation, whose stored score does not reach alpha."""
    raised_alpha_reduction: int = 0
    """For each earlier move that has raised alpha."""
    most_deepened: int = 0
    """The plies that a late move may gain, when its reductions add up to less than nothing."""
    history_reduction_divisor: int = 8
    """History per 1024th of a ply."""
    hindsight_margin: int = 0
    """A reduced move that lost this much evaluation loses another ply, and a much reduced one that
    gained gets one back; 0 does neither."""
    deeper_search_margin: int = 0
    """A reduced move that beats the best by this is searched a ply deeper; 0 never does."""

    # Learning
    history_bonus: int = 200
    """Per ply, for a move that causes a cut-off."""
    history_bonus_limit: int = 1800
    penalty_share: int = 1024
    """In 1024ths: how much of that bonus the moves tried before it lose."""
    penalty_decay: int = 0
    """In 1024ths: how much less each of them loses than the one before."""
    stored_cutoff_share: int = 0
    """In 1024ths: how much of it goes to a quiet move whose stored result settles a node."""
    structure_weight: int = 0
    """In 1024ths: the weight of a move's history under the first structure key."""
    distant_weight: int = 0
    """In 1024ths: the weight of its history after the move of six plies ago."""
    refutation_share: int = 0
    """In 1024ths: how much of that bonus goes to a move against which every reply failed low."""
    swing_bonus: int = 0
    """History for each unit by which a quiet move raised the evaluation."""
    tempo: int = 0
    """What being on the move adds to the evaluations before and after a move, together."""
    correction_weight: int = 0
    """In 1024ths: how much of each learned bias is added to the evaluation. It needs the
    position's `structure_keys`: without them it cost gomoku 70 Elo, and checkers more."""
