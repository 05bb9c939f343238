package bundled

import (
	"errors"
	"fmt"
	"strings"
	"time"
)

type city struct {
	Name          string     `yaml:"name"`
	Now           conditions `yaml:"now"`
	HighC         []int      `yaml:"high_c"`
	LowC          []int      `yaml:"low_c"`
	RainChancePct []int      `yaml:"rain_chance_pct"`
}

type conditions struct {
	Sky          string `json:"sky" yaml:"sky"`
	TemperatureC int    `json:"temperature_c" yaml:"temperature_c"`
	HumidityPct  int    `json:"humidity_pct" yaml:"humidity_pct"`
	WindKmh      int    `json:"wind_kmh" yaml:"wind_kmh"`
}

var cities = fixture[city]("weather.yaml")

var accents = strings.NewReplacer("é", "e", "í", "i", "ü", "u")

// findCity ignores whatever follows the name, as in "Oslo, Norway".
func findCity(name string) (city, error) {
	want := accents.Replace(fold(strings.ReplaceAll(name, ",", " "))) + " "
	for _, c := range cities() {
		if strings.HasPrefix(want, strings.ToLower(c.Name)+" ") {
			return c, nil
		}
	}
	return city{}, fmt.Errorf("no weather station for %.60q; stations: %s",
		name, listOf(cities(), func(c city) string { return c.Name }))
}

type weather struct {
	City string `json:"city"`
	Date string `json:"date"`
	conditions
}

func getWeather(_ *World, a args) (weather, error) {
	c, err := findCity(a.text["city"])
	if err != nil {
		return weather{}, err
	}
	return weather{c.Name, today.Format(time.DateOnly), c.Now}, nil
}

type forecast struct {
	City string        `json:"city"`
	Days []forecastDay `json:"days"`
}

type forecastDay struct {
	Date          string `json:"date"`
	Weekday       string `json:"weekday"`
	HighC         int    `json:"high_c"`
	LowC          int    `json:"low_c"`
	RainChancePct int    `json:"rain_chance_pct"`
}

func getForecast(_ *World, a args) (forecast, error) {
	c, err := findCity(a.text["city"])
	if err != nil {
		return forecast{}, err
	}
	days := float64(len(c.HighC))
	if asked, ok := a.number["days"]; ok {
		days = min(days, asked)
	}
	if days < 1 {
		return forecast{}, errors.New("days must be at least 1")
	}
	result := forecast{City: c.Name}
	for i := range int(days) {
		date := today.AddDate(0, 0, i+1)
		result.Days = append(result.Days, forecastDay{
			date.Format(time.DateOnly), date.Weekday().String(), c.HighC[i], c.LowC[i], c.RainChancePct[i],
		})
	}
	return result, nil
}
