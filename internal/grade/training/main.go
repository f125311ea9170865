// Command training fits the grader's role model to the labelled replies and
// writes its weights, or measures the grader on sources that it leaves out.
//
//	go run ./internal/grade/training
//	go run ./internal/grade/training -measure
package main

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"path/filepath"

	"rulediff/internal/grade/internal/roles"
)

// home is this folder, seen from the root of the repository.
const home = "internal/grade/training"

func main() {
	public := flag.String("public", "../shared/replies", "the folder of public replies")
	networks := flag.Int("networks", 3, "how many networks the model averages")
	measure := flag.Bool("measure", false, "measure on sources left out of training, and write no weights")
	develop := flag.Bool("develop", false, "like -measure, on the other sources, and print the misses")
	flag.Parse()

	samples, err := load(home, *public)
	switch {
	case err != nil:
	case *measure:
		err = measureSealed(os.Stdout, samples, *networks)
	case *develop:
		measureOpen(os.Stdout, samples, *networks)
	default:
		err = writeWeights(train(samples, *networks))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "training:", err)
		os.Exit(1)
	}
}

func writeWeights(model *roles.Model) error {
	var weights bytes.Buffer
	if err := model.Write(&weights); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(home, "../internal/roles/weights.bin"), weights.Bytes(), 0o644)
}
