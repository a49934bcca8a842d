<?xml version="1.0" encoding="UTF-8"?>
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
<url><loc>https://townfinder.example/columbus/restaurants/</loc></url>
<url><loc>https://townfinder.example/columbus/hotels/</loc></url>
<url><loc>https://townfinder.example/columbus/beauty-salons/</loc></url>
<url><loc>https://townfinder.example/columbus/car-repair/</loc></url>
<url><loc>https://townfinder.example/columbus/dentists/</loc></url>
<url><loc>https://townfinder.example/columbus/plumbers/</loc></url>
<url><loc>https://townfinder.example/columbus/lawyers/</loc></url>
<url><loc>https://townfinder.example/columbus/gyms/</loc></url>
<url><loc>https://townfinder.example/columbus/bakeries/</loc></url>
<url><loc>https://townfinder.example/columbus/florists/</loc></url>
</urlset>
