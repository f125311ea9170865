package export

import (
	"encoding/xml"
	"fmt"
	"io"

	"rulediff/compare"
	"rulediff/internal/plain"
	"rulediff/report/internal/phrase"
)

type junitCounts struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
}

type junitReport struct {
	XMLName xml.Name `xml:"testsuites"`
	junitCounts
	Suite struct {
		junitCounts
		Cases  []junitCase `xml:"testcase"`
		Output string      `xml:"system-out"`
	} `xml:"testsuite"`
}

type junitCase struct {
	Class   string        `xml:"classname,attr"`
	Name    string        `xml:"name,attr"`
	Failure *junitFailure `xml:"failure"`
	Output  string        `xml:"system-out,omitempty"`
}

type junitFailure struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// JUnit makes a test case of each gate and subject, with the synopsis as their output.
func JUnit(w io.Writer, result *compare.Result, synopsis string) error {
	var report junitReport
	report.Name, report.Tests = "rulediff", len(result.Gates)
	for _, gate := range result.Gates {
		detail := plain.Line(gate.Detail)
		test := junitCase{Class: plain.Line(phrase.JoinSet(" ", "rulediff", gate.Run, gate.Model, gate.Arm)), Name: plain.Line(gate.Gate)}
		if gate.Passed {
			test.Output = detail
		} else {
			test.Failure = &junitFailure{Message: detail, Text: detail}
			report.Failures++
		}
		report.Suite.Cases = append(report.Suite.Cases, test)
	}
	report.Suite.junitCounts = report.junitCounts
	report.Suite.Output = synopsis
	encoded, err := xml.MarshalIndent(report, "", "  ")
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, encoded)
	return err
}
