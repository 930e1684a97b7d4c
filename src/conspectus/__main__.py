from conspectus.cli import main

raise SystemExit(main())
