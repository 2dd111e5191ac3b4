package web

import (
	"time"

	"carryover/src/internal/model/spend"
	"carryover/src/internal/worker/status"
)

// dayCost is what memory cost a project on one of the user's days.
type dayCost struct {
	Day        string `json:"day"`
	Injections int    `json:"injections"`
	Tokens     int    `json:"tokens"`

	ModelCalls    int     `json:"model_calls"`
	ModelFailures int     `json:"model_failures"`
	ModelTokens   int     `json:"model_tokens"`
	ModelUSD      float64 `json:"model_usd"`
}

// cost lists every day up to today, quiet ones too, the oldest first.
func cost(c *call) ([]dayCost, error) {
	span := c.number("days", 30, 1, 366)
	c.useReadersDays()
	days := make([]dayCost, span)
	byDate := make(map[string]*dayCost, span)
	today := c.Env.Now()
	for i := range days {
		// Counted in UTC, where no change of the clocks skips or repeats a date.
		days[i].Day = time.Date(today.Year(), today.Month(), today.Day()+i+1-span, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
		byDate[days[i].Day] = &days[i]
	}
	injected, err := status.Costs(c.Workspace)
	if err != nil {
		return nil, err
	}
	for _, spent := range injected {
		day := byDate[spent.Day]
		if day != nil {
			day.Injections = spent.Injections
			day.Tokens = spent.Tokens
		}
	}
	used, err := spend.ModelUse(c.Env, c.Project.ID, span)
	for _, spent := range used {
		day := byDate[spent.Date]
		if day != nil {
			day.ModelCalls = spent.Calls
			day.ModelFailures = spent.Failures
			day.ModelTokens = spent.InputTokens + spent.OutputTokens
			day.ModelUSD = spent.CostUSD
		}
	}
	return days, err
}

func score(c *call) ([]status.Week, error) {
	c.useReadersDays()
	return status.Score(c.Workspace)
}
