package stats

import "math"

// EarlyAlpha is the part of Alpha that a sweep's early looks share.
const EarlyAlpha = 0.005

// usualEffect is the standard deviation of the effects of rules that do something.
const usualEffect = 0.25

// A Forecast says where an effect could end once a sweep's other seeds are asked.
type Forecast struct {
	Value float64 // the effect so far
	// Bar is about the least size at which it would then be a finding; infinite for too few clusters.
	Bar float64

	left          float64 // the share of the seeds
	between, seed float64 // the parts of Value's variance
}

// Foresee needs at least one cluster. bySeeds is the part of the effect's variance
// that is due to seeds, and left, above 0 and under 1, the share of them not yet asked.
func Foresee(clusters []Cluster, bySeeds, left float64) Forecast {
	sum, n, _ := totals(clusters)
	effective := EffectiveClusters(clusters)
	f := Forecast{Value: sum / n, Bar: math.Inf(1), left: left, between: max(Variance(clusters)/effective-bySeeds, 0)}
	f.seed = bySeeds + 2/(n*n) // a made-up flip each way, since a few seeds often agree by chance
	if len(clusters) >= FewestClusters {
		f.Bar = leastFound(effective, effective*(f.between+bySeeds*(1-left)))
	}
	return f
}

// leastFound is the effect whose interval just reaches zero, among equal clusters
// whose mean differences have the given variance.
func leastFound(clusters, variance float64) float64 {
	padded, t := clusters+2, tQuantile(clusters+1)
	scale := t * t * padded / (clusters * clusters * (clusters + 1))
	return math.Sqrt(scale * ((clusters-1)*variance + 2) / max(1-2*scale*clusters/padded, 0))
}

// Over is the chance that the effect ends above the limit, with no belief about rules.
func (f Forecast) Over(limit float64) float64 { return f.over(limit, 1) }

// Rises is the chance that the effect ends as a finding above zero. It supposes that
// half of all rules leave a metric as it is, for two seeds alone could rule out nothing.
func (f Forecast) Rises() float64 {
	var chance, total float64
	for _, prior := range []float64{f.between, f.between + usualEffect*usualEffect} {
		variance := prior + f.seed
		weight := max(math.Exp(-f.Value*f.Value/(2*variance)), smallestP*prior) / math.Sqrt(variance)
		chance, total = chance+weight*f.over(f.Bar, prior/variance), total+weight
	}
	return chance / total
}

// Mirrored is the forecast of the opposite effect.
func (f Forecast) Mirrored() Forecast {
	f.Value = -f.Value
	return f
}

// over expects the seeds to come to show the share kept of the effect so far.
func (f Forecast) over(limit, kept float64) float64 {
	mean := f.Value * (1 - f.left + f.left*kept)
	variance := f.seed * f.left * (1 - f.left + f.left*kept)
	return math.Erfc((limit-mean)/math.Sqrt(2*variance)) / 2
}
