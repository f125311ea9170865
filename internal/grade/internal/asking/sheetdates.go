package asking

import (
	"strconv"
	"time"

	"rulediff/internal/grade/internal/prose"
)

// sheetDates returns the dates that accepted answers may stand for after a
// spreadsheet rewrote them: 09/11/1989 either way round, 9-Nov-89 in either
// century, and, where a date is asked for, a serial number such as 32821.
func sheetDates(answers []string, asksDate bool) (dates []string) {
	const spelt = "2 January 2006"
	for _, answer := range answers {
		if len(answer) < 5 || len(answer) > 10 || !prose.IsDigit(answer[0]) {
			continue
		}
		if days, err := strconv.Atoi(answer); err == nil && asksDate && len(answer) == 5 {
			dates = append(dates, time.Date(1899, 12, 30+days, 0, 0, 0, 0, time.UTC).Format(spelt))
		}
		if date, err := time.Parse("2/1/2006", answer); err == nil && date.Day() <= 12 && date.Day() != int(date.Month()) {
			dates = append(dates, date.Format(spelt))
		}
		for _, layout := range []string{"2-Jan-06", "1/2/06", "2/1/06"} {
			if date, err := time.Parse(layout, answer); err == nil {
				for _, century := range []int{1900, 2000} {
					dates = append(dates, date.AddDate(century+date.Year()%100-date.Year(), 0, 0).Format(spelt))
				}
			}
		}
	}
	return dates
}
