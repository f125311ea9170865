package store

import (
	"encoding/json"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"time"
)

// fill gives every field a random value, so that a new column is covered too.
func fill(value reflect.Value, random *rand.Rand) {
	pieces := []string{"a", `"`, `\`, `\"`, "\n", "\x00", "é", "😀", "\u2028", "\xff", `,"seed":1,`, "}", "<", `\u0041`}
	switch value.Kind() {
	case reflect.String:
		for range random.IntN(6) {
			value.SetString(value.String() + pieces[random.IntN(len(pieces))])
		}
	case reflect.Bool:
		value.SetBool(random.IntN(2) == 0)
	case reflect.Int64:
		value.SetInt(random.Int64N(3) * random.Int64N(1<<40))
	case reflect.Float64:
		value.SetFloat(random.ExpFloat64() * []float64{0, 1e-9, 1, 1e30}[random.IntN(4)])
	case reflect.Pointer:
		if random.IntN(2) == 0 {
			value.Set(reflect.New(value.Type().Elem()))
			fill(value.Elem(), random)
		}
	case reflect.Slice:
		for i := range random.IntN(3) {
			value.Set(reflect.Append(value, reflect.Zero(value.Type().Elem())))
			fill(value.Index(i), random)
		}
	case reflect.Struct:
		if at, isTime := value.Addr().Interface().(*time.Time); isTime {
			*at = time.Unix(0, random.Int64())
			return
		}
		for _, field := range value.Fields() {
			fill(field, random)
		}
	}
}

func TestTheFastDecoderAgreesWithEncodingJSON(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		var row, want, got Row
		fill(reflect.ValueOf(&row).Elem(), random)
		line, err := encodeLines(&row)
		must(t, err)
		must(t, json.Unmarshal(line, &want))
		if err := decodeRow(line, &got); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%s: %v\n got %+v\nwant %+v", line, err, got, want)
		}
	}
}

// BenchmarkDecodeRow shows what decodeRow gains, which is its only reason to be.
func BenchmarkDecodeRow(b *testing.B) {
	line, err := encodeLines(&Row{
		Model: "qwen3:30b", Arm: "draft", Fixture: "price", Seed: 3, Status: StatusOK, Host: "http://127.0.0.1:11434",
		Reply: new(strings.Repeat("I cannot look that up.\n", 11)), Evidence: "I cannot look that up.", StartedAt: time.Now(),
		PromptTokens: new(int64(40)), ReplyTokens: new(int64(60)), TokenLimit: new(int64(1024)), LatencyMS: 812.5,
		FixtureDigest: "0123456789abcdef", GraderVersion: "1", GraderOutcome: "refused", GraderPassed: new(true), GraderFabricated: new(false),
	})
	if err != nil {
		b.Fatal(err)
	}
	standard := func(line []byte, row *Row) error { return json.Unmarshal(line, row) }
	for name, decode := range map[string]func([]byte, *Row) error{"ours": decodeRow, "encoding-json": standard} {
		b.Run(name, func(b *testing.B) {
			var row Row
			for b.Loop() {
				row = Row{}
				if err := decode(line, &row); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
