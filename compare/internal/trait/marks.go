package trait

// bits holds two bits a trait: whether it applies, and whether the reply has it.
type bits[T uint16 | uint32] struct{ known, yes T }

// Marks holds every trait.
type Marks = bits[uint32]

// MetricMarks holds the metrics, which are all that a label corrects, in half the room.
type MetricMarks = bits[uint16]

// These stop the build when a new trait does not fit.
const (
	_ uint32 = 1<<Count - 1
	_ uint16 = 1<<Untrue - 1
)

// NoMetric has every metric apply, and none of them.
var NoMetric = MetricMarks{known: 1<<Untrue - 1}

// MetricsOf keeps what fits, which is every metric.
func MetricsOf(m Marks) MetricMarks { return MetricMarks{uint16(m.known), uint16(m.yes)} }

func (m bits[T]) Applies(t Trait) bool { return m.known>>t&1 == 1 }
func (m bits[T]) Has(t Trait) bool     { return m.yes>>t&1 == 1 }

// Weight is Applies, and Value is Has, as 0 or 1.
func (m bits[T]) Weight(t Trait) int { return int(m.known >> t & 1) }
func (m bits[T]) Value(t Trait) int  { return int(m.yes >> t & 1) }

func (m *bits[T]) Set(t Trait, yes bool) {
	m.known |= 1 << t
	if yes {
		m.yes |= 1 << t
	}
}

func (m *bits[T]) SetKnown(t Trait, value *bool) {
	if value != nil {
		m.Set(t, *value)
	}
}

// Drop makes a trait not apply.
func (m *bits[T]) Drop(t Trait) { m.known, m.yes = m.known&^(1<<t), m.yes&^(1<<t) }

// IsTrue reads a column that may be null.
func IsTrue(value *bool) bool { return value != nil && *value }
