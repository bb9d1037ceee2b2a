# Publishes the book on GitHub Pages. Under Settings > Pages, choose "GitHub Actions" as the source.
name: Publish the book

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages

jobs:
  build:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pages: read
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - id: pages
        uses: actions/configure-pages@v5
      - run: python -m pip install --constraint requirements.txt .
      # To release chapters as a class goes on, set the repository variable THROUGH to a number.
      - run: course build ${THROUGH:+--through "$THROUGH"}
        env:
          COURSE_URL: ${{ steps.pages.outputs.base_url }}
          THROUGH: ${{ vars.THROUGH }}
      # Only the site: the folders beside it hold the solutions and the hidden cases.
      - uses: actions/upload-pages-artifact@v3
        with:
          path: _build/html

  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4
