package figures

// A Warning says why the figures may be weak. Go by its Kind, for its Text may change.
type Warning struct {
	Kind WarningKind
	Text string
}

// A WarningKind is what a Warning is about.
type WarningKind string

// The kinds of warning.
const (
	WarnRecorded        WarningKind = "recorded" // the sweep itself noted it
	WarnShard           WarningKind = "shard"
	WarnUnfinished      WarningKind = "unfinished"
	WarnFailedCalls     WarningKind = "failed_calls"
	WarnOldGrader       WarningKind = "old_grader"
	WarnOldGuard        WarningKind = "old_guard"
	WarnWeighing        WarningKind = "weighing"      // the guard's score lacks samples or log-probabilities
	WarnSharedSeeds     WarningKind = "shared_seeds"  // all fixtures got the same ones
	WarnUnjudged        WarningKind = "unjudged"      // the run's judge has replies to read
	WarnGradedUnlike    WarningKind = "graded_unlike" // the two sides of an effect
	WarnNotEnglish      WarningKind = "not_english"
	WarnUngraded        WarningKind = "ungraded"
	WarnNoAnswerDue     WarningKind = "no_answer_due" // refusing everything would pass
	WarnIdenticalSeeds  WarningKind = "identical_seeds"
	WarnLowAgreement    WarningKind = "low_agreement" // with people's blind labels
	WarnLeftOut         WarningKind = "left_out"      // fixtures without a twin in another run
	WarnSettings        WarningKind = "settings"      // runs differ in them
	WarnLopsided        WarningKind = "lopsided"      // lost calls fall mostly in one arm
	WarnFewClusters     WarningKind = "few_clusters"
	WarnUnevenClusters  WarningKind = "uneven_clusters"
	WarnSmallCategories WarningKind = "small_categories"
	WarnOverturned      WarningKind = "overturned" // ungraded replies could explain a benefit
	WarnUnsure          WarningKind = "unsure"     // unsure verdicts could change a finding
	WarnManyArms        WarningKind = "many_arms"
	WarnLooks           WarningKind = "looks"
	WarnGateOnFirst     WarningKind = "gate_on_first" // a later run lacks its arm
)
