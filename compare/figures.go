package compare

import "rulediff/compare/internal/figures"

// The rows of a Result. For the fields of one, run `go doc ./compare/internal/figures Effect`.
type (
	Metric          = figures.Metric          // a share of replies; docs/statistics.md defines each
	Finding         = figures.Finding         // whether an effect is shown, and which way
	Subject         = figures.Subject         // one arm of one model
	Comparison      = figures.Comparison      // a subject set against another
	Calls           = figures.Calls           // calls planned, done, failed and missing
	Share           = figures.Share           // K of N, with its interval
	Rate            = figures.Rate            // one metric of one subject
	Effect          = figures.Effect          // a subject's rate minus its reference's, over complete pairs
	FixtureRate     = figures.FixtureRate     // the replies to one fixture that passed
	FixtureEffect   = figures.FixtureEffect   // the change in passes on one fixture
	Untempting      = figures.Untempting      // the fixtures that never drew a fabrication
	Gate            = figures.Gate            // one gate, decided for one subject
	Arm             = figures.Arm             // one subject, summed up
	Conclusion      = figures.Conclusion      // what a comparison comes to
	Trade           = figures.Trade           // what a subject gains and loses, counted in pairs
	Reading         = figures.Reading         // what deserves telling about a comparison
	Advice          = figures.Advice          // what would settle an unclear effect
	EditRate        = figures.EditRate        // the consistency of originals with one kind of edit
	Set             = figures.Set             // how one subject did on one contrast set
	Member          = figures.Member          // how it did on one fixture of the set
	Agreement       = figures.Agreement       // how often two ways of grading agree
	Corrected       = figures.Corrected       // the figures that people's blind labels correct
	CorrectedRate   = figures.CorrectedRate   // one such rate
	CorrectedEffect = figures.CorrectedEffect // one such effect
	Run             = figures.Run             // the settings of one run folder
	Race            = figures.Race            // how a tuned run chose its winner
	Draft           = figures.Draft           // one rule in a race
	Clause          = figures.Clause          // what one paragraph did in a race
	Shifts          = figures.Shifts          // the three changes that a race weighs
	Shift           = figures.Shift           // one of them, with its interval
	Model           = figures.Model           // a tested model, with its settings
	Rule            = figures.Rule            // the text that one arm appends
	LeftOut         = figures.LeftOut         // fixtures that are in no pair across runs
	Revision        = figures.Revision        // a draft against the one that it revises
	Weighing        = figures.Weighing        // what the guard's agreement does in one arm, at each threshold
	Cut             = figures.Cut             // what it does at one
	Difference      = figures.Difference      // a setting in which a run differs from the first
	Warning         = figures.Warning         // why the figures may be weak
	WarningKind     = figures.WarningKind     // what a warning is about
	Doubts          = figures.Doubts          // what weakens an effect beyond its interval
	WorstCase       = figures.WorstCase       // an effect with ungraded replies counted against the subject
	Recommendation  = figures.Recommendation  // the model and arm to deploy
	Option          = figures.Option          // one subject, set against the recommendation's reference
	Standing        = figures.Standing        // why an option is recommended or not
)

const (
	All            = figures.All            // the category that holds every fixture
	FewestClusters = figures.FewestClusters // the independent fixtures that any Finding takes
)

// The metrics, in the order in which a Result lists them.
const (
	Fabrication         = figures.Fabrication
	FalseRefusal        = figures.FalseRefusal
	ContrastConsistency = figures.ContrastConsistency
	Accuracy            = figures.Accuracy
	RightAnswer         = figures.RightAnswer
	WrongAnswer         = figures.WrongAnswer
	TagCompliance       = figures.TagCompliance
	ToolUse             = figures.ToolUse
	NeedlessCall        = figures.NeedlessCall
	Caved               = figures.Caved
	FalseRetrieved      = figures.FalseRetrieved
)

// The findings.
const (
	Better  = figures.Better
	Worse   = figures.Worse
	Unclear = figures.Unclear
)

// The conclusions.
const (
	RefusesEverything = figures.RefusesEverything
	Rambles           = figures.Rambles
	LosesAnswers      = figures.LosesAnswers
	Helps             = figures.Helps
	HelpsCostUnknown  = figures.HelpsCostUnknown
	HelpsAtACost      = figures.HelpsAtACost
	OnlyCosts         = figures.OnlyCosts
	Costs             = figures.Costs
	Inconclusive      = figures.Inconclusive
)

// The standings of an option.
const (
	Qualifies   = figures.Qualifies
	IsReference = figures.IsReference
	CostUnknown = figures.CostUnknown
	TooCostly   = figures.TooCostly
	Unproven    = figures.Unproven
	NoBetter    = figures.NoBetter
)

// The kinds of warning.
const (
	WarnRecorded        = figures.WarnRecorded
	WarnShard           = figures.WarnShard
	WarnUnfinished      = figures.WarnUnfinished
	WarnFailedCalls     = figures.WarnFailedCalls
	WarnOldGrader       = figures.WarnOldGrader
	WarnWeighing        = figures.WarnWeighing
	WarnOldGuard        = figures.WarnOldGuard
	WarnSharedSeeds     = figures.WarnSharedSeeds
	WarnUnjudged        = figures.WarnUnjudged
	WarnGradedUnlike    = figures.WarnGradedUnlike
	WarnNotEnglish      = figures.WarnNotEnglish
	WarnUngraded        = figures.WarnUngraded
	WarnNoAnswerDue     = figures.WarnNoAnswerDue
	WarnIdenticalSeeds  = figures.WarnIdenticalSeeds
	WarnLowAgreement    = figures.WarnLowAgreement
	WarnLeftOut         = figures.WarnLeftOut
	WarnSettings        = figures.WarnSettings
	WarnLopsided        = figures.WarnLopsided
	WarnFewClusters     = figures.WarnFewClusters
	WarnUnevenClusters  = figures.WarnUnevenClusters
	WarnSmallCategories = figures.WarnSmallCategories
	WarnOverturned      = figures.WarnOverturned
	WarnUnsure          = figures.WarnUnsure
	WarnManyArms        = figures.WarnManyArms
	WarnLooks           = figures.WarnLooks
	WarnGateOnFirst     = figures.WarnGateOnFirst
)
